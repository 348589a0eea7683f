-- Leases to the caller some of the entries that are due in one consumer's outbox.
local outbox, limit, lease_ms = KEYS[1], ARGV[1], ARGV[2]

local now = unix_ms()
local leased = redis.call('ZRANGE', outbox, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)
for _, table_id in ipairs(leased) do
  redis.call('ZADD', outbox, now + lease_ms, table_id)
end
return leased
