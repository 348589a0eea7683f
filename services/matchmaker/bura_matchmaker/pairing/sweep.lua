-- Drops lapsed tickets, and leases to the caller some bookings that are due a check.
local most_bookings, MOST_TICKETS = ARGV[1], 500
for _, account in ipairs(redis.call('ZRANGE', expiries, '-inf', now, 'BYSCORE', 'LIMIT', 0, MOST_TICKETS)) do
  drop_ticket(load(tickets, account))
end
local due = {}
for index, id in ipairs(redis.call('ZRANGE', checks, '-inf', now, 'BYSCORE', 'LIMIT', 0, most_bookings)) do
  redis.call('ZADD', checks, now + OPENING_LEASE_MS, id)
  due[index] = redis.call('HGET', bookings, id)
end
return due
