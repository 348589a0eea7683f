-- Drops old strikes, and leases to the caller some bookings that are due a CreateTable call.
local limit = Capacity.spare('retry', tonumber(ARGV[1]))
local STRIKES_MS, MAX_FORGIVEN = 86400000, 500
for _, account in ipairs(redis.call('ZRANGE', keys.waits, '-inf', now - STRIKES_MS, 'BYSCORE', 'LIMIT', 0, MAX_FORGIVEN)) do
  redis.call('ZREM', keys.waits, account)
  redis.call('HDEL', keys.strikes, account)
end
local due = {}
for _, id in ipairs(redis.call('ZRANGE', keys.checks, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)) do
  redis.call('ZADD', keys.checks, now + Bookings.OPENING_LEASE_MS, id)
  table.insert(due, Bookings.stored(id))
end
return due
