-- An idempotent compare-and-swap. An empty value means no key, and an empty TTL no expiry.
-- Returns whether the key now holds the new value.
local old, new, ttl_ms = unpack(ARGV)
local present = redis.call('GET', KEYS[1]) or ''
if present ~= old and present ~= new then
  return 0
elseif new == '' then
  redis.call('DEL', KEYS[1])
elseif ttl_ms == '' then
  redis.call('SET', KEYS[1], new)
else
  redis.call('SET', KEYS[1], new, 'PX', ttl_ms)
end
return 1
