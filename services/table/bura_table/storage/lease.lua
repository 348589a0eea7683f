-- Leases to the caller some of the entries that are due in one consumer's outbox.
-- Returns how many are due or leased, how many were due, and those leased.
local outbox, limit, lease_ms = KEYS[1], ARGV[1], ARGV[2]

local now = unix_ms()
local due = redis.call('ZCOUNT', outbox, '-inf', now)
local leased = redis.call('ZRANGE', outbox, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, table_id in ipairs(leased) do
  redis.call('ZADD', outbox, now + lease_ms, table_id)
end
return { redis.call('ZCOUNT', outbox, '-inf', now + lease_ms), due, leased }
