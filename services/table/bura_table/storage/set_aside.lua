-- Keeps a copy of a damaged log, unless the log has changed, and ends the table. The log is left
-- with `length` entries, of which `ending` is the last. With none, `ending` is the tombstone.
-- Any further keys are the outboxes that it is to go in.
local log, damaged, archive, channel, clock, deadlines = unpack(KEYS, 1, 6)
local table_id, length_seen, last_seen, keep_ms, length, ending = unpack(ARGV)

local tail = entries_of(log, length_seen - 1, -1)
if #tail ~= 1 or tail[1] ~= last_seen then
  return 0
end

redis.call('COPY', log, damaged, 'REPLACE')
redis.call('PEXPIRE', damaged, keep_ms)
if length == '0' then
  redis.call('DEL', log)
  redis.call('SET', archive, ending, 'PX', keep_ms)
else
  redis.call('LTRIM', log, 0, length - 1)
  redis.call('LSET', log, -1, ending)
end
enqueue({ unpack(KEYS, 7) }, table_id, 0)
redis.call('ZADD', deadlines, redis.call('HGET', clock, 'now') or 0, table_id)
redis.call('SPUBLISH', channel, 'C') -- Every replica with a stream syncs.
return 1
