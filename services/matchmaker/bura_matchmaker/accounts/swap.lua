-- Replaces a value if it is still the one that was read. An empty value is no value, and with no
-- time to keep it, it is kept for good. Returns whether the new value now stands.
local old, new, keep_ms = unpack(ARGV)
local present = redis.call('GET', KEYS[1]) or ''
if present ~= old and present ~= new then
  return 0
elseif new == '' then
  redis.call('DEL', KEYS[1])
elseif keep_ms == '' then
  redis.call('SET', KEYS[1], new)
else
  redis.call('SET', KEYS[1], new, 'PX', keep_ms)
end
return 1
