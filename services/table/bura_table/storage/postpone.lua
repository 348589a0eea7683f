-- Lengthens the lease of an entry in a consumer's outbox.
redis.call('ZADD', KEYS[1], 'XX', unix_ms() + ARGV[2], ARGV[1])
