-- Returns which of the store's marks exist, having set those that the caller has reason to.
local emptied, archive = KEYS[3], KEYS[4]
local has_seen_loss, has_archive = ARGV[1] == '1', ARGV[2] == '1'
local DAY = 86400

if has_seen_loss then
  redis.call('SET', emptied, redis.call('TIME')[1], 'EX', DAY)
end
if has_archive and redis.call('TTL', archive) < 29 * DAY then
  redis.call('SET', archive, 1, 'EX', 30 * DAY)
end
local found = {}
for index, key in ipairs(KEYS) do
  found[index] = redis.call('EXISTS', key)
end
return found
