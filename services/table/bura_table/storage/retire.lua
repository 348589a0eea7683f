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
