-- Adds a finished table to each consumer's outbox. It needs unix_ms.lua.
local function enqueue(outboxes, table_id, lease_ms)
  for _, outbox in ipairs(outboxes) do
    redis.call('ZADD', outbox, 'NX', unix_ms() + lease_ms, table_id)
  end
end
