-- A stored ticket's `place` and `partner_place` are its entries in `waiting` and `partners`, and its
-- `holder` is the id of the stream that last renewed it.
local Tickets = { GRACE_MS = 30000 }

function Tickets.is_available(ticket)
  return ticket.connected_until >= now and (ticket.held_until or 0) <= now and not (ticket.table_id or ticket.is_ended or ticket.is_held)
end

function Tickets.save(ticket)
  redis.call('HSET', keys.tickets, ticket.player.id, cjson.encode(ticket))
end

function Tickets.unindex(ticket)
  redis.call('ZREM', keys.waiting, ticket.place)
  redis.call('ZREM', keys.partners, ticket.partner_place)
end

function Tickets.drop(ticket)
  Tickets.unindex(ticket)
  redis.call('ZREM', keys.expiries, ticket.player.id)
  redis.call('HDEL', keys.tickets, ticket.player.id)
end
