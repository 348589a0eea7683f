-- Advances a shard's clock, and leases to the caller the tables that are due.
-- The clock moves only here, and by a second at most, so an outage costs no player any time.
-- Returns the shard's time, the table ids, how many tables are still overdue, and for each outbox how
-- many entries are due, and how many are due or leased.
local clock, deadlines = KEYS[1], KEYS[2]
local advance, limit, outbox_lease_ms = ARGV[1] == '1', tonumber(ARGV[2]), ARGV[3]
local MAX_STEP_MS, TABLE_LEASE_MS = 1000, 1500
local SWEEP_MS, PAUSES_KEPT = 250, 64

local unwanted, unwanted_count = {}, #ARGV - 3 -- Those that the caller leaves to other replicas.
for index = 4, #ARGV do
  unwanted[ARGV[index]] = true
end

local real, backlogs = unix_ms(), {}
for index = 3, #KEYS do
  local waiting = redis.call('ZCOUNT', KEYS[index], '-inf', real + outbox_lease_ms)
  table.insert(backlogs, { waiting > 0 and redis.call('ZCOUNT', KEYS[index], '-inf', real) or 0, waiting })
end

local stored = redis.call('HMGET', clock, 'now', 'real')
local now = tonumber(stored[1]) or 0
local step = math.max(0, math.min(real - (tonumber(stored[2]) or real), MAX_STEP_MS))

if redis.call('EXISTS', deadlines) == 0 then
  return { now + step, {}, 0, backlogs } -- Nothing depends on an empty shard's clock: skip the write.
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

local leased, count = {}, limit > 0 and limit + unwanted_count or 0
for _, table_id in ipairs(redis.call('ZRANGE', deadlines, '-inf', now, 'BYSCORE', 'LIMIT', 0, count)) do
  if not unwanted[table_id] then
    redis.call('ZADD', deadlines, now + TABLE_LEASE_MS, table_id)
    table.insert(leased, table_id)
  end
end
return { now, leased, redis.call('ZCOUNT', deadlines, '-inf', now), backlogs }
