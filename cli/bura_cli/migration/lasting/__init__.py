"""What lasts, from Redis into SQL. No step here changes the data in Redis."""
