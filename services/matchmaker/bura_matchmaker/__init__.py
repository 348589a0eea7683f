"""Who plays whom, now: the queue, invitations, bookings, presence and running tournaments."""
