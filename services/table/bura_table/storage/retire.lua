-- Once no consumer needs a packed log, puts the tombstone in its place, or with none lets it expire.
local function retire(packed, outboxes, table_id, tombstone, ttl_ms)
  for _, outbox in ipairs(outboxes) do
    if redis.call('ZSCORE', outbox, table_id) then
      return
    end
  end
  if tombstone == '' then
    redis.call('PEXPIRE', packed, ttl_ms, 'NX')
  else
    redis.call('SET', packed, tombstone, 'XX', 'PX', ttl_ms)
  end
end
