-- Takes a match out of one consumer's outbox. The further keys are all the outboxes.
local packed, outbox = KEYS[1], KEYS[2]
local table_id, tombstone, ttl_ms = unpack(ARGV)

redis.call('ZREM', outbox, table_id)
retire(packed, { unpack(KEYS, 3) }, table_id, tombstone, ttl_ms)
