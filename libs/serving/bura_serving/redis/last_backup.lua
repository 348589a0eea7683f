-- Returns the note of the last whole backup, having replaced it if another is given.
if ARGV[1] then
  redis.call('SET', KEYS[1], ARGV[1])
end
return redis.call('GET', KEYS[1])
