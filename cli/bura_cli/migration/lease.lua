-- Takes or renews a lease. Returns 0 if another holds it.
local lease, holder, life_ms = KEYS[1], ARGV[1], ARGV[2]
if (redis.call('GET', lease) or holder) ~= holder then
  return 0
end
redis.call('SET', lease, holder, 'PX', life_ms)
return 1
