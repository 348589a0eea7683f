-- Replaces a finished table's log with its packed form, which is retired if every consumer has the
-- match. Given no head, cleans up a table that has no log, or a packed one already.
local log, archive, presence, chat, options, seen, mutes, channel, deadlines = unpack(KEYS, 1, 9)
local table_id, head, packed, tombstone, ttl_ms = unpack(ARGV)
local MUTES_SECONDS = 86400 -- They are kept for a rematch.

local last = redis.call('LINDEX', log, -1)
if last and string.sub(last, 1, 8) == head then
  redis.call('SET', archive, packed)
  retire(archive, { unpack(KEYS, 10) }, table_id, tombstone, ttl_ms)
  redis.call('SPUBLISH', channel, 'C') -- It ends the streams that stayed for the chat.
end
if not last or redis.call('EXISTS', archive) == 1 then
  redis.call('DEL', log, presence, chat, options, seen)
  redis.call('EXPIRE', mutes, MUTES_SECONDS, 'NX')
  redis.call('ZREM', deadlines, table_id)
end
