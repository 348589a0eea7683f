-- Returns the format of the stored data, having raised it to the one that the caller will write.
local stored, written = tonumber(redis.call('GET', KEYS[1])) or 0, tonumber(ARGV[1])
if written > stored then
  redis.call('SET', KEYS[1], written)
end
return math.max(stored, written)
