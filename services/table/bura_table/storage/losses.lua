-- Returns 1 if Redis has lost its data in the last week. The `emptied` mark holds when it did, but
-- does not last that long. Until a service has set that mark, the loss shows as a missing store id.
local lost, emptied, store_id = unpack(KEYS)
local WEEK = 7 * 86400

local lost_at = tonumber(redis.call('GET', emptied))
if lost_at then
  redis.call('SET', lost, lost_at, 'EXAT', lost_at + WEEK)
end
return (redis.call('EXISTS', lost) == 1 or redis.call('EXISTS', store_id) == 0) and 1 or 0
