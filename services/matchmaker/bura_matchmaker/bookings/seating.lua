-- Making a booking: the one place that decides whether an account may sit down.
-- A refusal is a reason and a detail, which store.py turns into an error.
local Seating = {}
local BOT_KIND = 3 -- bura.v1.ACCOUNT_KIND_BOT

function Seating.is_bot(player)
  return player.kind == BOT_KIND
end

-- A person plays one rated match at a time. Nothing if these players may sit down.
function Seating.refusal_for(players, is_rated)
  for _, player in ipairs(is_rated and players or {}) do
    local other = not Seating.is_bot(player) and Bookings.rated_match_of(player.id)
    if other then
      return { 'seated elsewhere', cjson.encode({ name = player.name, table_id = other.id }) }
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

-- In the step that books the rated table, or the ticket could be paired in between.
local function end_search_of(account)
  local ticket = db.load(keys.tickets, account)
  if ticket and ticket.ends_when_rated and not ticket.table_id then
    ticket.is_ended = true
    redis.call('HSET', keys.tickets, account, cjson.encode(ticket))
    redis.call('ZREM', keys.waiting, ticket.place)
    redis.call('ZREM', keys.partners, ticket.partner_place)
    Presence.notify(account)
  end
end

-- Returns a refusal and changes nothing, or books the table and returns nothing.
function Seating.book(booking, is_from_tickets)
  local is_rated = Bookings.is_rated(booking)
  local refusal = Seating.refusal_for(booking.players, is_rated)
    or has_company(booking.players) and not Blocks.are_known() and { 'blocks unknown', '' }
  if refusal then
    return refusal
  end
  booking.at, booking.mutes = now, blocks_among(booking.players)
  booking.is_over, booking.alert = false, { seats = 0, dealt = false, at = 0 }
  Bookings.save(booking)
  redis.call('ZADD', keys.checks, now + Bookings.OPENING_LEASE_MS, booking.id)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZADD', keys.seats, 0, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', keys.state, 'playing', booking.listing == 'test' and 0 or 1)
      if is_rated then
        Presence.review_invitations_of(player.id)
      end
      if is_rated and not is_from_tickets then
        end_search_of(player.id)
      end
    end
  end
end
