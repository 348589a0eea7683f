-- Drops the tickets that nobody has renewed.
local MAX_DROPPED = 500
for _, account in ipairs(redis.call('ZRANGE', keys.expiries, '-inf', now, 'BYSCORE', 'LIMIT', 0, MAX_DROPPED)) do
  Tickets.drop(db.load(keys.tickets, account))
end
