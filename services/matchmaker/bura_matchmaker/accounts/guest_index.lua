-- The guests who have one name, each scored by when it expires. Adds one, removes one, or lists some.
local guests = KEYS[1]
local action, now = ARGV[1], ARGV[2]
if action == 'list' then
  return redis.call('ZRANGE', guests, '+inf', now, 'BYSCORE', 'REV', 'LIMIT', ARGV[3], ARGV[4])
elseif action == 'remove' then
  return redis.call('ZREM', guests, ARGV[3])
end
redis.call('ZADD', guests, 'GT', ARGV[4], ARGV[3])
for _, expired in ipairs(redis.call('ZRANGE', guests, '-inf', now, 'BYSCORE', 'LIMIT', 0, 10)) do
  redis.call('ZREM', guests, expired)
end
local last = redis.call('ZRANGE', guests, -1, -1, 'WITHSCORES')[2]
if last then
  redis.call('PEXPIREAT', guests, last)
end
