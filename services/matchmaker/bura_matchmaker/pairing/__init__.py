"""The queue, invitations, and which tables each account sits at."""
