"""The trainer's servicers, and their messages."""
