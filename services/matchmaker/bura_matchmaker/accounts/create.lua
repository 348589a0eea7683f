-- Stores a new account.
local name, refresh_digest, keep_ms = unpack(ARGV)
redis.call('HSET', KEYS[1], 'format', 1, 'name', name, 'refresh:' .. refresh_digest, 1)
redis.call('PEXPIRE', KEYS[1], keep_ms)
