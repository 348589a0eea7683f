-- Drops expired tickets, and leases to the caller some bookings that are due a CreateTable call.
local limit, MAX_TICKETS = spare_capacity('retry', tonumber(ARGV[1])), 500
for _, account in ipairs(redis.call('ZRANGE', expiries, '-inf', now, 'BYSCORE', 'LIMIT', 0, MAX_TICKETS)) do
  drop_ticket(load(tickets, account))
end
local due = {}
for index, id in ipairs(redis.call('ZRANGE', attempts, '-inf', now, 'BYSCORE', 'LIMIT', 0, limit)) do
  redis.call('ZADD', attempts, now + OPENING_LEASE_MS, id)
  due[index] = redis.call('HGET', bookings, id)
end
return due
