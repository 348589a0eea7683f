-- Returns the format of the stored data, or 0, and the stage of its migration. An empty Redis takes
-- the format that the caller gives.
local version, migration = KEYS[1], KEYS[2]
if ARGV[1] then
  redis.call('SET', version, ARGV[1], 'NX')
end
return { tonumber(redis.call('GET', version)) or 0, redis.call('GET', migration) or '' }
