-- Replaces a finished table's log with its archive. Given no head, cleans up a table that has no
-- log, or has an archive already.
local log, archive, presence, chat, deadlines, house_deadlines = unpack(KEYS)
local table_id, head, packed, ttl_ms = unpack(ARGV)

local last = redis.call('LINDEX', log, -1)
if last and string.sub(last, 1, 8) == head then
  redis.call('SET', archive, packed, 'PX', ttl_ms)
end
if not last or redis.call('EXISTS', archive) == 1 then
  redis.call('DEL', log, presence, chat)
  redis.call('ZREM', deadlines, table_id)
  redis.call('ZREM', house_deadlines, table_id)
end
