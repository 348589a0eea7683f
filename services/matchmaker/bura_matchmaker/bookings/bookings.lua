-- Reading and releasing bookings.
local Bookings = { OPENING_LEASE_MS = 1500, BOT_KIND = 3 } -- bura.v1.ACCOUNT_KIND_BOT

function Bookings.stored(table_id)
  return redis.call('HGET', keys.bookings, table_id)
end

function Bookings.load(table_id)
  local text = Bookings.stored(table_id)
  return text and cjson.decode(text) or nil
end

function Bookings.save(booking)
  redis.call('HSET', keys.bookings, booking.id, cjson.encode(booking))
end

function Bookings.notify_players(booking)
  for _, player in ipairs(booking.players) do
    Presence.notify(player.id)
  end
end

function Bookings.is_rated(booking)
  return cjson.decode(booking.terms).rated
end

-- Whether its match is not known to be over.
function Bookings.is_live(booking)
  return booking ~= nil and not booking.is_over
end

function Bookings.live_of(account)
  local live = {}
  for _, entry in ipairs(db.starting_with(keys.seats, account .. '|')) do
    local booking = Bookings.load(db.id_in(entry))
    live[#live + 1] = Bookings.is_live(booking) and booking or nil
  end
  return live
end

-- When it sat down to the newest of them that is rated, or 0.
function Bookings.rated_since(account)
  local since = 0
  for _, booking in ipairs(Bookings.live_of(account)) do
    since = Bookings.is_rated(booking) and math.max(since, booking.at) or since
  end
  return since
end

function Bookings.is_person(player)
  return player.id ~= '' and player.kind ~= Bookings.BOT_KIND
end

function Bookings.count_people(players)
  local count = 0
  for _, player in ipairs(players) do
    count = count + (Bookings.is_person(player) and 1 or 0)
  end
  return count
end

-- Why a match keeps its people from other tables: 'rated', 'tournament' or 'clocked'. Nothing if it does not.
function Bookings.hold_of(players, encoded_terms)
  local terms = cjson.decode(encoded_terms)
  return terms.rated and 'rated'
    or terms.tournament ~= cjson.null and 'tournament'
    or terms.clock ~= cjson.null and Bookings.count_people(players) > 1 and 'clocked'
    or nil
end

-- For the coaches, which follow these tables. One that falls further behind than this starts over.
function Bookings.note_rated_change(table_id)
  return redis.call('XADD', keys['rated-changes'], 'MAXLEN', 2000, '*', 'table', table_id)
end

function Bookings.tell_coaches(booking)
  local hold = Bookings.hold_of(booking.players, booking.terms)
  if hold == 'rated' or hold == 'tournament' then
    Bookings.note_rated_change(booking.id)
  end
end

-- Whatever waited for its players to be free looks again.
function Bookings.announce_end(booking)
  Bookings.notify_players(booking)
  for _, player in ipairs(Bookings.hold_of(booking.players, booking.terms) and booking.players or {}) do
    Presence.review_invitations_of(player.id)
  end
end

function Bookings.listing_entry(booking)
  return string.format('%s|%015.0f|%s', booking.listing, booking.at, booking.id)
end

function Bookings.release(booking)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZREM', keys.seats, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', keys.state, 'playing', booking.listing == 'test' and 0 or -1)
    end
  end
  Bookings.announce_end(booking)
  Bookings.tell_coaches(booking)
  redis.call('HDEL', keys.bookings, booking.id)
  redis.call('ZREM', keys.listed, Bookings.listing_entry(booking))
  redis.call('ZREM', keys.checks, booking.id)
end
