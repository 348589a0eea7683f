-- A search's stream has ended: its ticket keeps its place for a while, but is not paired.
local account, stream_id = unpack(ARGV)
local ticket = db.load(keys.tickets, account)
if ticket and ticket.holder == stream_id then
  ticket.connected_until = 0
  Tickets.save(ticket)
  redis.call('ZREM', keys.waiting, ticket.place)
  redis.call('ZADD', keys.expiries, now + Tickets.GRACE_MS, account)
  Presence.notify(account) -- Another device may be waiting on the same ticket.
end
