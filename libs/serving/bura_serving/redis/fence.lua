-- A restore's lease on the store. Returns 0 if the caller does not hold it and cannot take it.
-- From 'begin swap' on, the services stay out even without the lease, so a lapse does no harm.
local fence, swapping, emptied = unpack(KEYS)
local action, holder, lease_ms = unpack(ARGV)
local held_by = redis.call('GET', fence)
local may_take = action == 'take' or redis.call('GET', swapping) == holder
if held_by ~= holder and (held_by or not may_take) then
  return 0
end
redis.call('SET', fence, holder, 'PX', lease_ms)
if action == 'begin swap' then
  redis.call('SET', swapping, holder)
elseif action == 'end swap' then
  redis.call('DEL', swapping, emptied)
elseif action == 'release' then
  redis.call('DEL', fence)
end
return 1
