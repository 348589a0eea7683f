-- Swaps a finished table's log for its archive. Given no head, drops the deadline of a table that
-- has no log.
local log, archive, presence, deadlines = unpack(KEYS)
local table_id, head, packed, keep_ms = unpack(ARGV)

local last = redis.call('LINDEX', log, -1)
if string.sub(last or '', 1, 8) == head then
  if last then
    redis.call('SET', archive, packed, 'PX', keep_ms)
  end
  redis.call('DEL', log, presence)
  redis.call('ZREM', deadlines, table_id)
end
