-- Takes a result that the matchmaker has acknowledged out of the outbox.
redis.call('ZREM', KEYS[1], ARGV[1])
