import time


def burn(seconds):
    """Uses that much of this thread's CPU, however busy the machine is."""
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass
