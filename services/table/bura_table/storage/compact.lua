-- Replaces a finished table's log with its packed form, or with its tombstone if every consumer has
-- the match. Given no head, cleans up a table that has no log, or a packed one already.
local log, archive, presence, chat, delivered, deadlines, house_deadlines = unpack(KEYS, 1, 7)
local outboxes = { unpack(KEYS, 8) }
local table_id, head, packed, ttl_ms, undelivered_ttl_ms = unpack(ARGV)
local MUTES_SECONDS = 86400 -- They are kept for a rematch.

local last = redis.call('LINDEX', log, -1)
if last and string.sub(last, 1, 8) == head then
  if #outboxes > 0 and redis.call('EXISTS', delivered) == 0 then
    enqueue(outboxes, table_id) -- A replica that knew of no consumers may have ended the match.
    ttl_ms = undelivered_ttl_ms
  end
  redis.call('SET', archive, packed, 'PX', ttl_ms)
end
if not last or redis.call('EXISTS', archive) == 1 then
  local mutes = tonumber(redis.call('HGET', chat, 'mutes')) or 0
  redis.call('DEL', log, presence, chat)
  if mutes > 0 then
    redis.call('HSET', chat, 'mutes', mutes)
    redis.call('EXPIRE', chat, MUTES_SECONDS)
  end
  redis.call('ZREM', deadlines, table_id)
  redis.call('ZREM', house_deadlines, table_id)
  retire(archive, delivered, outboxes, table_id)
end
