-- Returns how many matches an account has played, and won.
local _, played, won = unpack(KEYS)
return { redis.call('HGET', played, ARGV[1]), redis.call('HGET', won, ARGV[1]) }
