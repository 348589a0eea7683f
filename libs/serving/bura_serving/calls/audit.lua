-- Operators' actions that the players service has yet to take. Adds, lists or removes some.
local action = ARGV[1]
if action == 'list' then
  return redis.call('ZRANGE', KEYS[1], 0, ARGV[2] - 1)
end
redis.call('ZREM', KEYS[1], unpack(ARGV, 2)) -- Before adding too, so that a repeat writes for WAIT to confirm.
if action == 'add' then
  redis.call('ZADD', KEYS[1], 0, ARGV[2])
end
