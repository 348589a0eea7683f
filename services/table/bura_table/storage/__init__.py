"""Tables' logs, deadlines and chat in Redis, and what the players service keeps for them."""
