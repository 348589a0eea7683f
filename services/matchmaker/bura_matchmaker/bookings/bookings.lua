-- Reading and releasing bookings.
local Bookings = { OPENING_LEASE_MS = 1500 }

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

-- The account's newest rated booking whose match is not known to be over, if it has one.
function Bookings.rated_match_of(account)
  local newest
  for _, entry in ipairs(db.starting_with(keys.seats, account .. '|')) do
    local booking = Bookings.load(db.id_in(entry))
    if booking and not booking.is_over and Bookings.is_rated(booking) and (not newest or booking.at > newest.at) then
      newest = booking
    end
  end
  return newest
end

-- When it sat down to that match, or 0.
function Bookings.rated_since(account)
  local booking = Bookings.rated_match_of(account)
  return booking and booking.at or 0
end

function Bookings.listing_entry(booking)
  return string.format('%s|%015.0f|%s', booking.listing, booking.at, booking.id)
end

function Bookings.release(booking)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZREM', keys.seats, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', keys.state, 'playing', booking.listing == 'test' and 0 or -1)
      Presence.notify(player.id)
    end
  end
  redis.call('HDEL', keys.bookings, booking.id)
  redis.call('ZREM', keys.listed, Bookings.listing_entry(booking))
  redis.call('ZREM', keys.checks, booking.id)
end
