-- Returns the format of the stored data. If there is none yet, it becomes the caller's.
redis.call('SET', KEYS[1], ARGV[1], 'NX')
return tonumber(redis.call('GET', KEYS[1]))
