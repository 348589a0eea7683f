-- Consumers' outboxes hold table ids, each scored by the Unix time at which its lease ends.
local function unix_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function enqueue(outboxes, table_id)
  local FIRST_LEASE_MS = 2000 -- The caller holds it.
  for _, outbox in ipairs(outboxes) do
    redis.call('ZADD', outbox, 'NX', unix_ms() + FIRST_LEASE_MS, table_id)
  end
end

-- Puts the tombstone in place of a packed log, once no consumer needs that.
local function retire(packed, delivered, outboxes, table_id)
  for _, outbox in ipairs(outboxes) do
    if redis.call('ZSCORE', outbox, table_id) then
      return
    end
  end
  if #outboxes > 0 and redis.call('EXISTS', packed, delivered) == 2 then
    redis.call('RENAME', delivered, packed)
  end
end
