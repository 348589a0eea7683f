-- Returns which of the store's marks exist, having set those that the caller has reason to.
-- ARGV[2] says whether the caller has an archive, and is empty if it cannot know.
local emptied, archive = KEYS[3], KEYS[4]
local has_seen_loss, has_archive = ARGV[1] == '1', ARGV[2]
local DAY = 86400
local now = redis.call('TIME')[1]

if has_seen_loss then
  redis.call('SET', emptied, now, 'EX', DAY)
end
-- The archive's mark holds when an archive was last seen. Only a service drops it, so it outlasts
-- any time for which the services are stopped. One that 0.2.0 left expires by itself.
local unseen = now - (redis.call('GET', archive) or 0)
if has_archive == '1' and unseen > DAY then
  redis.call('SET', archive, now)
elseif has_archive == '0' and unseen > 30 * DAY and redis.call('TTL', archive) == -1 then
  redis.call('DEL', archive)
end
local found = {}
for index, key in ipairs(KEYS) do
  found[index] = redis.call('EXISTS', key)
end
return found
