-- Admission control: the one place that decides how much work the table service is sent.
-- Its inputs are the table replicas' refusals and the backlog of bookings that they have not opened.
local Capacity = {}
local MAX_BACKLOG, MIN_RETRIES, MAX_RETRIES = 24, 16, 512
-- Outlasts the next retry of a refused booking, so that no burst is admitted between the two.
local BACKOFF_MS = 2 * Bookings.OPENING_LEASE_MS

function Capacity.record_none_spare()
  redis.call('HSET', keys.state, 'full_until', now + BACKOFF_MS)
end

-- How many more tables may be requested now, for one class of work:
--   'direct'  an invitation, or a match against the computer. Its caller gets the tables' own answer.
--   'queue'   a pairing. A ticket can wait, so it also yields to a backlog, which is the only sign of
--             replicas too busy to answer.
--   'retry'   a booking already made. Slow start: twice as many as the caller's last sweep opened,
--             `last_opened`, and never none, since the retries are what probes for recovery.
function Capacity.spare(class, last_opened)
  if (tonumber(redis.call('HGET', keys.state, 'full_until')) or 0) > now then
    return class == 'retry' and MIN_RETRIES or 0
  elseif class == 'queue' then
    local unopened = redis.call('HLEN', keys.bookings) - redis.call('ZCARD', keys.listed)
    return math.max(0, MAX_BACKLOG - unopened)
  elseif class == 'retry' then
    return math.max(MIN_RETRIES, math.min(2 * last_opened, MAX_RETRIES))
  end
  return math.huge
end

-- A refusal, while no match may start.
function Capacity.maintenance()
  local notice = redis.call('HGET', keys.state, 'maintenance')
  return notice and { 'maintenance', notice }
end

-- Nothing if these players may have another table.
function Capacity.refusal_for(players, max_tables)
  for _, player in ipairs(players) do
    if player.id ~= '' and db.count_starting_with(keys.seats, player.id .. '|') >= max_tables then
      return { 'too many tables', player.name }
    end
  end
  return Capacity.maintenance() or Capacity.spare('direct') == 0 and { 'full', '' }
end
