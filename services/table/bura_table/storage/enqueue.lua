-- Adds a finished table to each consumer's outbox. It needs unix_ms.lua.
local function enqueue(outboxes, table_id)
  local FIRST_LEASE_MS = 2000 -- The caller holds it.
  for _, outbox in ipairs(outboxes) do
    redis.call('ZADD', outbox, 'NX', unix_ms() + FIRST_LEASE_MS, table_id)
  end
end
