-- Makes or renews an account's ticket, and pairs it if it can.
-- Returns 'waiting' and how that stands, 'booked' and the booking, or an objection.
local search = cjson.decode(ARGV[1])
local account, pool = search.player.id, search.listing .. '|' .. search.terms .. '|'
local partner_prefix = search.partner_code ~= '' and pool .. search.partner_code .. '|' or ''
local CONNECTED_MS, MOST_REQUESTS, MOST_OPENING = 12000, 16, 24

local function knows_request(ticket)
  for _, request in ipairs(ticket.requests) do
    if request == search.request then
      return true
    end
  end
  return false
end

-- The account's ticket, unless this search should have a new one.
local function ticket_to_keep(ticket)
  local is_mine = knows_request(ticket)
  local lapsed = tonumber(redis.call('ZSCORE', expiries, account)) < now and not search.renewing
  local spent = ticket.table_id and redis.call('HEXISTS', bookings, ticket.table_id) == 0
  local differs = ticket.pool ~= pool or ticket.partner_prefix ~= partner_prefix
  if lapsed or spent or differs or (ticket.delivered and not is_mine) then
    return nil
  end
  if not is_mine then
    table.insert(ticket.requests, 1, search.request)
    ticket.requests[MOST_REQUESTS + 1] = nil
  end
  return ticket
end

local function objection_to_new_ticket()
  local others = partner_prefix == '' and {} or starting_with(partners, partner_prefix)
  if #others == 2 and last_part(others[1]) ~= account and last_part(others[2]) ~= account then
    return { 'partner code in use', '' }
  end
  return objection_to({ search.player }, search.most_tables)
end

local function new_ticket()
  local ticket = { id = search.holder, player = search.player, since = now, requests = { search.request } }
  ticket.pool, ticket.partner_prefix = pool, partner_prefix
  ticket.place = string.format('%s%05.0f|%015.0f|%s', pool, math.max(0, search.player.rating), now, account)
  ticket.partner_place = string.format('%s%015.0f|%s', partner_prefix, now, account)
  if partner_prefix ~= '' then
    redis.call('ZADD', partners, 0, ticket.partner_place)
  end
  return ticket
end

local function seat(parties, terms)
  local by_seat, players = seated(parties, search.seats), {}
  for number = 1, search.seats do
    local ticket = by_seat[number]
    players[number] = ticket and ticket.player or search.computer
    if ticket then
      ticket.table_id = search.new_table_id
      redis.call('ZREM', waiting, ticket.place)
      redis.call('ZREM', partners, ticket.partner_place)
      save_ticket(ticket)
    end
  end
  book({ id = search.new_table_id, terms = terms, listing = search.listing, players = players })
end

local function pair(ticket, own)
  local rivals = rivals_of(own, pool)
  local people = fill_with_people(own, rivals, search.seats)
  if people then
    seat(people, search.terms)
  elseif takes_computer(own) and now - ticket.since >= ticket.computer_after_ms then
    local willing = gather(own, rivals, search.seats, takes_computer)
    seat(willing, search.computer_terms)
  end
end

-- Tables too busy to answer cannot even say that they are full. Tickets wait until they catch up.
local function is_backed_up()
  return redis.call('ZCOUNT', checks, '-inf', now + OPENING_LEASE_MS) >= MOST_OPENING
end

always_write()
local old = load(tickets, account)
if old and search.renewing and not knows_request(old) then
  return { 'replaced', '' }
end
local ticket = old and ticket_to_keep(old)
local objection = not ticket and objection_to_new_ticket() or (ticket and not ticket.table_id and maintenance())
if objection then
  return objection
end
if old and not ticket then
  drop_ticket(old)
  wake(account)
end
ticket = ticket or new_ticket()
ticket.holder, ticket.connected_until = search.holder, now + CONNECTED_MS
ticket.computer_after_ms = search.computer_after_ms ~= cjson.null and search.computer_after_ms or nil
redis.call('ZADD', expiries, ticket.connected_until + TICKET_GRACE_MS, account)
save_ticket(ticket)

local party = party_of(ticket)
if party then
  for _, member in ipairs(party) do
    redis.call('ZADD', waiting, 0, member.place)
  end
  if not is_full() and not is_backed_up() then
    pair(ticket, party)
    ticket = load(tickets, account)
  end
end
if not ticket.table_id then
  local progress = { waited_ms = math.max(0, now - ticket.since), ticket_id = ticket.id }
  progress.rating_window, progress.awaiting_partner = window_of(ticket), not party
  progress.players_waiting = count_starting_with(waiting, pool) + (party and 0 or 1)
  return { 'waiting', cjson.encode(progress) }
end
if load(bookings, ticket.table_id).secret_hash then
  ticket.delivered = true
  save_ticket(ticket)
end
return { 'booked', redis.call('HGET', bookings, ticket.table_id) }
