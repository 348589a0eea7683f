-- Makes or renews an account's ticket, and pairs it if it can.
-- Returns 'waiting' and its progress, 'booked' and the booking, 'no ticket' to renew, 'stale', or a refusal.
local search = cjson.decode(ARGV[1])
local account, pool = search.player.id, search.listing .. '|' .. search.terms .. '|'
local partner_prefix = search.partner_code ~= '' and pool .. search.partner_code .. '|' or ''
local CONNECTION_LEASE_MS, MAX_REQUEST_IDS = 12000, 16

local function has_request_id(requests)
  for _, request in ipairs(requests) do
    if request == search.request then
      return true
    end
  end
  return false
end

-- The account's ticket, unless this search should have a new one.
local function ticket_to_keep(ticket)
  local is_same_request = has_request_id(ticket.requests)
  local expired = tonumber(redis.call('ZSCORE', keys.expiries, account)) < now and not search.renewing
  local finished = ticket.table_id and not Bookings.is_live(Bookings.load(ticket.table_id))
  local differs = ticket.pool ~= pool or ticket.partner_prefix ~= partner_prefix
  if expired or finished or differs or ((ticket.delivered or ticket.is_ended) and not is_same_request) then
    return nil
  end
  if not is_same_request then
    table.insert(ticket.requests, 1, search.request)
    ticket.requests[MAX_REQUEST_IDS + 1] = nil
  end
  return ticket
end

local function is_unwelcome(ticket, other)
  return ticket.avoids_bots and Seating.is_bot(other.player)
    or not search.rated and Blocks.is_blocking(ticket.player.id, other.player.id)
end

local function clash(party, others)
  for _, ticket in ipairs(party) do
    for _, other in ipairs(others) do
      if is_unwelcome(ticket, other) or is_unwelcome(other, ticket) then
        return true
      end
    end
  end
  return false
end

-- The party of the opponent whom this search picked, if they still wait and the two can meet.
local function chosen_party()
  local ticket = search.opponent_id ~= '' and search.opponent_id ~= account and db.load(keys.tickets, search.opponent_id)
  local party = ticket and ticket.pool == pool and party_of(ticket)
  if party and (partner_prefix == '' or ticket.partner_prefix ~= partner_prefix) and not clash({ search }, party) then
    party.is_chosen = true
    return party
  end
end

local function candidates_of(own)
  local chosen = chosen_party()
  local parties = { chosen }
  for _, party in ipairs(neighbours_of(own, pool, clash)) do
    if not chosen or party[1].player.id ~= chosen[1].player.id then
      table.insert(parties, party)
    end
  end
  return parties
end

local function refusal_of_new_ticket()
  local seated_elsewhere = Seating.refusal_of(search.player)
  if seated_elsewhere then
    return seated_elsewhere
  end
  if search.opponent_id ~= '' and search.seats == 2 and not search.renewing and not chosen_party() then
    return { 'opponent gone', '' }
  end
  local others = partner_prefix == '' and {} or db.starting_with(keys.partners, partner_prefix)
  if #others == 2 and db.id_in(others[1]) ~= account and db.id_in(others[2]) ~= account then
    return { 'partner code in use', '' }
  end
  return Capacity.refusal_for({ search.player }, search.max_tables)
end

local function new_ticket()
  local ticket = { id = search.stream_id, player = search.player, since = now, requests = { search.request } }
  ticket.pool, ticket.partner_prefix = pool, partner_prefix
  ticket.place = string.format('%s%05.0f|%015.0f|%s', pool, math.max(0, rating_of(ticket)), now, account)
  ticket.partner_place = string.format('%s%015.0f|%s', partner_prefix, now, account)
  if partner_prefix ~= '' then
    redis.call('ZADD', keys.partners, 0, ticket.partner_place)
  end
  return ticket
end

-- Books the chosen tickets' table and claims them, unless one of their players may not sit down.
local function claim(by_seat, terms)
  local players, claimed, requests, untold = {}, {}, {}, {}
  for number = 1, search.seats do
    players[number] = by_seat[number] and by_seat[number].player or search.computer
    claimed[#claimed + 1] = by_seat[number]
  end
  for _, ticket in ipairs(claimed) do
    requests[ticket.player.id], untold[ticket.player.id] = ticket.requests, true
  end
  local booking = { id = search.new_table_id, terms = terms, listing = search.listing, players = players }
  booking.allows_claims, booking.rematch_of = false, ''
  booking.requests, booking.untold = requests, untold
  booking.is_pairing = #claimed > 1 and search.listing ~= 'test' or nil
  if not Seating.book(booking, true) then
    for _, ticket in ipairs(claimed) do
      ticket.table_id = booking.id
      Tickets.unindex(ticket)
      Tickets.save(ticket)
    end
  end
end

-- The booking outlives the ticket, so a search finds its table however long it was away.
local function booking_of_request()
  for _, booking in ipairs(Bookings.live_of(account)) do
    if booking.requests and has_request_id(booking.requests[account]) then
      return booking
    end
  end
end

local function booked(booking)
  if booking.secret_hash and booking.untold and booking.untold[account] then
    booking.untold[account] = nil
    Bookings.save(booking)
  end
  return { 'booked', Bookings.stored(booking.id) }
end

db.always_write()
local old = db.load(keys.tickets, account)
-- A script that was held up on its way must not count as a new search. If its caller is still there, it asks again.
if now > search.not_after or (old and old.holder or '') ~= search.expected_holder then
  return { 'stale', '' }
elseif search.renewing and not old then
  return { 'no ticket', '' }
elseif search.renewing and not has_request_id(old.requests) then
  return { 'replaced', '' }
end
local ticket = old and ticket_to_keep(old)
local found = not ticket and booking_of_request()
if found then
  return booked(found)
elseif ticket and ticket.is_ended then
  return { 'search ended', '' }
end
if not (ticket and ticket.table_id) then
  local refusal = not ticket and refusal_of_new_ticket() or Capacity.maintenance()
  if refusal then
    return refusal
  end
end
if old and not ticket then
  Tickets.drop(old)
  Presence.notify(account)
end
ticket = ticket or new_ticket()
ticket.holder, ticket.connected_until = search.stream_id, now + CONNECTION_LEASE_MS
ticket.computer_after_ms = search.computer_after_ms ~= cjson.null and search.computer_after_ms or nil
ticket.avoids_bots, ticket.ends_when_rated = search.avoids_bots, search.ends_when_rated
ticket.is_provisional, ticket.held_until = search.is_provisional, tonumber(redis.call('ZSCORE', keys.waits, account))
ticket.is_held = ticket.is_held and Seating.holding(search.player) ~= nil
redis.call('ZADD', keys.expiries, ticket.connected_until + Tickets.GRACE_MS, account)
Tickets.save(ticket)

local party = party_of(ticket)
if party then
  for _, member in ipairs(party) do
    redis.call('ZADD', keys.waiting, 0, member.place)
  end
  if Capacity.spare('queue') > 0 then
    local by_seat, has_computer = choose_table(ticket, party, candidates_of(party), search.seats, now, clash)
    if by_seat then
      claim(by_seat, has_computer and search.computer_terms or search.terms)
      ticket = db.load(keys.tickets, account)
    end
  end
end
if not ticket.table_id then
  local progress = { waited_ms = math.max(0, now - ticket.since), ticket_id = ticket.id }
  progress.rating_window, progress.penalty_ms = rating_window(ticket, now), math.max(0, (ticket.held_until or 0) - now)
  progress.awaiting_partner = not party and progress.penalty_ms == 0 and not ticket.is_held
  progress.players_waiting = db.count_starting_with(keys.waiting, pool) + (party and 0 or 1)
  return { 'waiting', cjson.encode(progress) }
end
local booking = Bookings.load(ticket.table_id)
if booking.secret_hash then
  ticket.delivered = true
  Tickets.save(ticket)
end
return booked(booking)
