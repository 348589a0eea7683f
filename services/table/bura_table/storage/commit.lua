-- Appends entries to a table's log, if the log still ends where the caller thinks it does.
-- With no entries it only confirms that. Returns 'stored', 'conflict', or the shard's time.
local log, archive, clock, deadlines, outbox, presence, channel = unpack(KEYS)
local table_id, replica, head, stamped_at, deadline, result, news = unpack(ARGV, 1, 7)
local FIRST_ENTRY, STALEST_STAMP_MS, RESULT_LEASE_MS = 8, 1000, 1000

local last = redis.call('LINDEX', log, -1)
if string.sub(last or '', 1, 8) ~= head or (not last and redis.call('EXISTS', archive) == 1) then
  return 'conflict'
end

if #ARGV < FIRST_ENTRY then
  -- WAIT vouches for what came before only if this connection has just written.
  redis.call('HINCRBY', clock, 'confirmations', 1)
else
  -- A replica that was paused would start the next player's turn in the past.
  local now = tonumber(redis.call('HGET', clock, 'now')) or 0
  if now - tonumber(stamped_at) > STALEST_STAMP_MS then
    return now
  end
  redis.call('RPUSH', log, unpack(ARGV, FIRST_ENTRY))
  if result ~= '' then
    redis.call('ZADD', outbox, now + RESULT_LEASE_MS, result) -- The caller delivers it first.
  end
  -- A replica with streams on the table has a place in `presence`, from the moment that it reads.
  if redis.call('HLEN', presence) > redis.call('HEXISTS', presence, replica) then
    redis.call('SPUBLISH', channel, news)
  end
end
redis.call('ZADD', deadlines, deadline, table_id)
return 'stored'
