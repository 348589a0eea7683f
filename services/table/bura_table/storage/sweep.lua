-- Advances a shard's clock, and leases to the caller the tables and results that are due.
-- The clock moves only here, and by a second at most, so an outage costs no player any time.
-- Returns the shard's time, the table ids, the results, and how many tables are still overdue.
local clock, deadlines, outbox, house_deadlines, house_outbox = unpack(KEYS)
local advance, limit = ARGV[1] == '1', tonumber(ARGV[2])
local MAX_STEP_MS, TABLE_LEASE_MS, RESULT_LEASE_MS = 1000, 1500, 3000
local SWEEP_MS, PAUSES_KEPT = 250, 64

local unwanted, unwanted_count = {}, #ARGV - 2 -- Those that the caller leaves to other replicas.
for index = 3, #ARGV do
  unwanted[ARGV[index]] = true
end

local time = redis.call('TIME')
local real = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = redis.call('HMGET', clock, 'now', 'real')
local now = tonumber(stored[1]) or 0
local step = math.max(0, math.min(real - (tonumber(stored[2]) or real), MAX_STEP_MS))

if redis.call('EXISTS', deadlines, outbox, house_deadlines, house_outbox) == 0 then
  return { now + step, {}, {}, 0 } -- Nothing depends on an empty shard's clock: skip the write.
end
if not advance then
  step, limit = 0, 0
end
if real - (tonumber(stored[2]) or real) - step > MAX_STEP_MS then -- Timelines need to know of it.
  local pauses = cjson.decode(redis.call('HGET', clock, 'pauses') or '[]')
  table.insert(pauses, { now + SWEEP_MS, real - now - step })
  redis.call('HSET', clock, 'pauses', cjson.encode({ unpack(pauses, math.max(1, #pauses - PAUSES_KEPT + 1)) }))
end
now = now + step
redis.call('HSET', clock, 'now', now, 'real', real)

local function lease(sets, ms)
  local due = {}
  for _, set in ipairs(sets) do
    local count = limit > 0 and limit + unwanted_count or 0
    for _, member in ipairs(redis.call('ZRANGE', set, '-inf', now, 'BYSCORE', 'LIMIT', 0, count)) do
      if not unwanted[member] then
        redis.call('ZADD', set, now + ms, member)
        table.insert(due, member)
      end
    end
  end
  return due
end

local tables = lease({ deadlines, house_deadlines }, TABLE_LEASE_MS)
local results = lease({ outbox, house_outbox }, RESULT_LEASE_MS)
local overdue = redis.call('ZCOUNT', deadlines, '-inf', now) + redis.call('ZCOUNT', house_deadlines, '-inf', now)
return { now, tables, results, overdue }
