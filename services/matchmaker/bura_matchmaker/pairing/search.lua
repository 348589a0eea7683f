-- Makes or renews an account's ticket, and pairs it if it can.
-- Returns 'waiting' and for how long, 'booked' and the booking, 'replaced' or 'full'.
local search = cjson.decode(ARGV[1])
local account = search.player.id
local CONNECTED_MS, MOST_REQUESTS = 12000, 16

local function knows_request(ticket)
  for _, request in ipairs(ticket.requests) do
    if request == search.request then
      return true
    end
  end
  return false
end

-- The account's ticket, unless this search should have a new one.
local function ticket_to_keep()
  local ticket = load(tickets, account)
  if not ticket then
    return nil
  end
  local is_mine = knows_request(ticket)
  if search.renewing and not is_mine then
    return nil, 'replaced'
  end
  local lapsed = tonumber(redis.call('ZSCORE', expiries, account)) < now and not search.renewing
  local spent = ticket.table_id and redis.call('HEXISTS', bookings, ticket.table_id) == 0
  if lapsed or spent or ticket.terms ~= search.terms or (ticket.delivered and not is_mine) then
    drop_ticket(ticket)
    wake(account)
    return nil
  end
  if not is_mine then
    table.insert(ticket.requests, 1, search.request)
    ticket.requests[MOST_REQUESTS + 1] = nil
  end
  return ticket
end

local function longest_waiting(count)
  local found = {}
  while #found < count do
    local place = starting_with(waiting, search.terms .. '|', 'LIMIT', #found, 1)[1]
    if not place then
      return nil
    end
    local ticket = load(tickets, string.match(place, '[^|]*$'))
    if ticket.connected_until >= now then
      table.insert(found, ticket)
    else -- Its matchmaker died without saying so.
      redis.call('ZREM', waiting, place)
    end
  end
  return found
end

local function pair()
  local found = longest_waiting(search.seats)
  if found then
    local players = {}
    for seat, ticket in ipairs(found) do
      players[seat] = ticket.player
      ticket.table_id = search.new_table_id
      redis.call('ZREM', waiting, ticket.place)
      save_ticket(ticket)
    end
    book(search.new_table_id, search.terms, players)
  end
end

redis.call('INCR', writes)
local ticket, refusal = ticket_to_keep()
if refusal then
  return { refusal }
end
if not ticket then
  if #starting_with(seats, account .. '|') >= search.most_tables then
    return { 'full' }
  end
  ticket = { format = FORMAT, player = search.player, terms = search.terms, since = now }
  ticket.requests = { search.request }
  ticket.place = string.format('%s|%015.0f|%s', search.terms, now, account)
end
ticket.holder, ticket.connected_until = search.holder, now + CONNECTED_MS
redis.call('ZADD', expiries, ticket.connected_until + TICKET_GRACE_MS, account)
save_ticket(ticket)

if not ticket.table_id then
  redis.call('ZADD', waiting, 0, ticket.place)
  pair()
  ticket = load(tickets, account)
end
if not ticket.table_id then
  return { 'waiting', now - ticket.since }
end
if load(bookings, ticket.table_id).secret_hash then
  ticket.delivered = true
  save_ticket(ticket)
end
return { 'booked', redis.call('HGET', bookings, ticket.table_id) }
