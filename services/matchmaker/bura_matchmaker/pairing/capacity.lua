-- Admission control: the one place that decides how much work the table service is sent.
-- Its inputs are the table replicas' refusals and the backlog of bookings that they have not opened.
local MAX_BACKLOG, MIN_RETRIES, MAX_RETRIES = 24, 16, 512
-- Outlasts the next retry of a refused booking, so that no burst is admitted between the two.
local BACKOFF_MS = 2 * OPENING_LEASE_MS

local function record_no_spare_capacity()
  redis.call('HSET', state, 'full_until', now + BACKOFF_MS)
end

-- How many more tables may be requested now, for one class of work:
--   'direct'  an invitation, or a match against the computer. Its caller gets the tables' own answer.
--   'queue'   a pairing. A ticket can wait, so it also yields to a backlog, which is the only sign of
--             replicas too busy to answer. It is `given` the ticket's partition, so that house tables
--             waiting for an upgraded replica hold up no standard one.
--   'retry'   a booking already made. Slow start: twice as many as the caller's last sweep opened,
--             which it is `given`, and never none, since the retries are what probes for recovery.
local function spare_capacity(class, given)
  if (tonumber(redis.call('HGET', state, 'full_until')) or 0) > now then
    return class == 'retry' and MIN_RETRIES or 0
  elseif class == 'queue' then
    local unopened = redis.call('HLEN', given.bookings) - redis.call('ZCARD', given.listed)
    return math.max(0, MAX_BACKLOG - unopened)
  elseif class == 'retry' then
    return math.max(MIN_RETRIES, math.min(2 * given, MAX_RETRIES))
  end
  return math.huge
end
