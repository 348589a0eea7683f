-- Compare-and-append: adds entries to a table's log if its head is still the one expected.
-- With no entries it only confirms the head. Returns 'stored', 'conflict', or, if the entries'
-- timestamp is stale, the shard's time. Any further keys are the outboxes that the match,
-- which these entries end, is to go in.
local log, archive, clock, deadlines, presence, channel = unpack(KEYS, 1, 6)
local table_id, replica, head, stamped_at, deadline = unpack(ARGV, 1, 5)
local FIRST_ENTRY, MAX_STAMP_AGE_MS, MAX_STAMP_LEAD_MS, FIRST_LEASE_MS = 6, 1000, 5000, 1000

local last = redis.pcall('LINDEX', log, -1)
if type(last) == 'table' then -- An error: the key is no list.
  return 'conflict'
end
if string.sub(last or '', 1, 8) ~= head or (not last and redis.call('EXISTS', archive) == 1) then
  return 'conflict'
end

if #ARGV < FIRST_ENTRY then
  -- WAIT covers earlier writes only if this connection has just written.
  redis.call('HINCRBY', clock, 'confirmations', 1)
else
  -- A replica that was paused would start the next player's turn in the past, and after a rollback
  -- one would stamp it in the future.
  local now = tonumber(redis.call('HGET', clock, 'now')) or 0
  local age = now - tonumber(stamped_at)
  if age > MAX_STAMP_AGE_MS or -age > MAX_STAMP_LEAD_MS then
    return now
  end
  local length = redis.call('RPUSH', log, unpack(ARGV, FIRST_ENTRY))
  enqueue({ unpack(KEYS, 7) }, table_id, FIRST_LEASE_MS) -- The caller holds the first lease.
  -- A replica with streams on the table holds a lease in `presence`, from its first sync.
  if redis.call('HLEN', presence) > redis.call('HEXISTS', presence, replica) then
    local notification = { 'E', struct.pack('>I4', length) }
    for index = FIRST_ENTRY, #ARGV do
      table.insert(notification, struct.pack('>I2', #ARGV[index]) .. ARGV[index])
    end
    redis.call('SPUBLISH', channel, table.concat(notification))
  end
end
redis.call('ZADD', deadlines, deadline, table_id)
return 'stored'
