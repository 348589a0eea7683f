-- Returns the id of the store that Redis belongs to. One that has none takes the caller's.
-- 'check' comes from a database that has claimed a Redis before, so that Redis has lost its data.
local id, emptied = KEYS[1], KEYS[2]
local action, given = ARGV[1], ARGV[2]
local stored = redis.call('GET', id)
if action == 'check' then
  if stored then
    return stored
  end
  redis.call('SET', emptied, redis.call('TIME')[1], 'EX', 86400, 'NX')
end
local kept = action ~= 'replace' and stored or given
redis.call('SET', id, kept) -- On a repeat too, for WAIT to confirm.
return kept
