-- When to check whether each account has expired. Sets or clears one time, or lists those due.
local checks = KEYS[1]
local now, account, at = unpack(ARGV)
if at == '' then
  redis.call('ZREM', checks, account)
elseif at then
  redis.call('ZADD', checks, at, account)
else
  return redis.call('ZRANGE', checks, '-inf', now, 'BYSCORE', 'LIMIT', 0, 200)
end
