-- Advances a shard's clock, and leases to the caller the tables and results that are due.
-- The clock moves only here, and by a second at most, so an outage costs no player any time.
-- Returns the shard's time, the table ids, the results, and how many tables are still overdue.
local clock, deadlines, outbox, house_deadlines, house_outbox = unpack(KEYS)
local advance, limit = ARGV[1] == '1', tonumber(ARGV[2])
local MAX_STEP_MS, TABLE_LEASE_MS, RESULT_LEASE_MS = 1000, 1500, 3000

local time = redis.call('TIME')
local real = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = redis.call('HMGET', clock, 'now', 'real')
local now = tonumber(stored[1]) or 0
local step = math.max(0, math.min(real - (tonumber(stored[2]) or real), MAX_STEP_MS))

if redis.call('EXISTS', deadlines, outbox, house_deadlines, house_outbox) == 0 then
  return { now + step, {}, {}, 0 } -- Nothing depends on an empty shard's clock: skip the write.
end
if advance then
  now = now + step
else
  limit = 0
end
redis.call('HSET', clock, 'now', now, 'real', real)

local function lease(sets, ms)
  local due = {}
  for _, set in ipairs(sets) do
    for _, member in ipairs(redis.call('ZRANGE', set, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)) do
      redis.call('ZADD', set, now + ms, member)
      table.insert(due, member)
    end
  end
  return due
end

local tables = lease({ deadlines, house_deadlines }, TABLE_LEASE_MS)
local results = lease({ outbox, house_outbox }, RESULT_LEASE_MS)
local overdue = redis.call('ZCOUNT', deadlines, '-inf', now) + redis.call('ZCOUNT', house_deadlines, '-inf', now)
return { now, tables, results, overdue }
