-- Revocations, scored by the microsecond in which they were made. Adds one, or lists some.
local list = KEYS[1]
local action, keep_seconds = ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
if action == 'add' then
  redis.call('ZREMRANGEBYSCORE', list, '-inf', now - keep_seconds * 1000000)
  redis.call('ZADD', list, now, ARGV[3])
  redis.call('EXPIRE', list, keep_seconds)
else
  return { now, redis.call('ZRANGE', list, ARGV[3], '+inf', 'BYSCORE', 'LIMIT', 0, ARGV[4], 'WITHSCORES') }
end
