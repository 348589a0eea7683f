-- Adds a backup to those that hold results back or, given no lifetime, takes it away.
local hold, holder, life_ms = KEYS[1], ARGV[1], ARGV[2]
if life_ms then
  redis.call('SADD', hold, holder)
  redis.call('PEXPIRE', hold, life_ms)
else
  redis.call('SREM', hold, holder)
end
