-- What a scan needs to know of a table: the first entries of its log and of one set aside, the start
-- of its packed log, that key's life in milliseconds, and whether the archive's outbox has the table.
local log, damaged, archive, outbox = unpack(KEYS)
local table_id, packed_bytes = unpack(ARGV)

return {
  entries_of(log, 0, 0)[1] or '',
  entries_of(damaged, 0, 0)[1] or '',
  redis.call('GETRANGE', archive, 0, packed_bytes - 1),
  redis.call('PTTL', archive),
  redis.call('ZSCORE', outbox, table_id) and 1 or 0,
}
