-- A search's stream has ended: its ticket keeps its place for a while, but is not paired.
local account, stream_id = unpack(ARGV)
local ticket = load(tickets, account)
if ticket and ticket.holder == stream_id then
  ticket.connected_until = 0
  save_ticket(ticket)
  redis.call('ZREM', waiting, ticket.place)
  redis.call('ZADD', expiries, now + TICKET_GRACE_MS, account)
  notify(account) -- Another device may be waiting on the same ticket.
end
