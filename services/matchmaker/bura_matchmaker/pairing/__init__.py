"""The queue, and which tables each account sits at."""
