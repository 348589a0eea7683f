-- Drops expired tickets and old strikes, and leases to the caller some bookings that are due a CreateTable call.
local limit, MAX_TICKETS = spare_capacity('retry', tonumber(ARGV[1])), 500
for _, account in ipairs(redis.call('ZRANGE', expiries, '-inf', now, 'BYSCORE', 'LIMIT', 0, MAX_TICKETS)) do
  drop_ticket(load(tickets, account))
end
local STRIKES_MS = 86400000
for _, account in ipairs(redis.call('ZRANGE', waits, '-inf', now - STRIKES_MS, 'BYSCORE', 'LIMIT', 0, MAX_TICKETS)) do
  redis.call('ZREM', waits, account)
  redis.call('HDEL', strikes, account)
end
local due = {}
for _, partition in ipairs(partitions) do
  for _, id in ipairs(redis.call('ZRANGE', partition.attempts, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit - #due)) do
    redis.call('ZADD', partition.attempts, now + OPENING_LEASE_MS, id)
    table.insert(due, redis.call('HGET', partition.bookings, id))
  end
end
return due
