-- Making a booking: the one place that decides whether an account may sit down.
-- A refusal is a reason and a detail, which store.py turns into an error.
local Seating = {}

function Seating.is_bot(player)
  return player.kind == Bookings.BOT_KIND
end

-- The match that keeps a person from other tables with people, as its `id` and its `kind` of hold.
function Seating.holding(player)
  for _, booking in ipairs(Bookings.is_person(player) and Bookings.live_of(player.id) or {}) do
    local kind = Bookings.hold_of(booking.players, booking.terms)
    if kind then
      return { id = booking.id, kind = kind }
    end
  end
end

-- Nothing if no match holds this player.
function Seating.refusal_of(player)
  local hold = Seating.holding(player)
  local details = hold and { account_id = player.id, name = player.name, table_id = hold.id, kind = hold.kind }
  return details and { 'seated elsewhere', cjson.encode(details) }
end

-- Nothing if these players may sit down together. Anyone may play a bot or the computer for nothing.
function Seating.refusal_for(players, encoded_terms)
  local needs_them_free = Bookings.count_people(players) > 1 or Bookings.hold_of(players, encoded_terms)
  for _, player in ipairs(needs_them_free and players or {}) do
    local refusal = Seating.refusal_of(player)
    if refusal then
      return refusal
    end
  end
end

local function has_company(players)
  local people = 0
  for _, player in ipairs(players) do
    people = people + (player.id ~= '' and 1 or 0)
  end
  return people > 1
end

-- As pairs of seats, the blocker's first.
local function blocks_among(players)
  local found = {}
  for listener, one in ipairs(players) do
    for speaker, other in ipairs(players) do
      if listener ~= speaker and one.id ~= '' and other.id ~= '' and Blocks.is_blocking(one.id, other.id) then
        table.insert(found, { listener - 1, speaker - 1 })
      end
    end
  end
  return found
end

-- In the step that books the table, or the ticket could be chosen in between. One that may outlast the
-- match waits for its end. A bot's goes on, unless it asked to end at a rated table.
local function stop_search_of(player, hold)
  local ticket = db.load(keys.tickets, player.id)
  local is_person = Bookings.is_person(player)
  if ticket and not ticket.table_id and (is_person or hold == 'rated' and ticket.ends_when_rated) then
    ticket.is_held, ticket.is_ended = is_person, ticket.ends_when_rated
    redis.call('HSET', keys.tickets, player.id, cjson.encode(ticket))
    redis.call('ZREM', keys.waiting, ticket.place)
    if ticket.is_ended then
      redis.call('ZREM', keys.partners, ticket.partner_place)
    end
    Presence.notify(player.id)
  end
end

-- Returns a refusal and changes nothing, or books the table and returns nothing.
function Seating.book(booking, is_from_tickets)
  local hold = Bookings.hold_of(booking.players, booking.terms)
  local refusal = Seating.refusal_for(booking.players, booking.terms)
    or has_company(booking.players) and not Blocks.are_known() and { 'blocks unknown', '' }
  if refusal then
    return refusal
  end
  booking.at, booking.mutes = now, blocks_among(booking.players)
  booking.is_over, booking.alert = false, { seats = 0, dealt = false, at = 0 }
  Bookings.save(booking)
  Bookings.tell_coaches(booking)
  redis.call('ZADD', keys.checks, now + Bookings.OPENING_LEASE_MS, booking.id)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZADD', keys.seats, 0, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', keys.state, 'playing', booking.listing == 'test' and 0 or 1)
      if hold then
        Presence.review_invitations_of(player.id)
      end
      if hold and not is_from_tickets then
        stop_search_of(player, hold)
      end
    end
  end
end
