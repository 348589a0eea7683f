-- Takes a match out of one consumer's outbox. The consumer that keeps matches gives a tombstone.
local log, archive, delivered, outbox = unpack(KEYS, 1, 4)
local table_id, tombstone, ttl_ms = unpack(ARGV)

redis.call('ZREM', outbox, table_id)
if tombstone ~= '' and redis.call('EXISTS', log, archive) > 0 then
  redis.call('SET', delivered, tombstone, 'PX', ttl_ms)
end
retire(archive, delivered, { unpack(KEYS, 5) }, table_id)
