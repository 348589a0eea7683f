-- What every pairing script starts with. All the keys share a hash tag, so that claiming tickets
-- and recording their table is one step.
local tickets = KEYS[1] -- hash: account -> ticket
local waiting = KEYS[2] -- sorted by name: pool|rating|since|account, for tickets that may be paired
local partners = KEYS[3] -- sorted by name: pool|partner code|since|account
local expiries = KEYS[4] -- sorted set: account -> when its ticket lapses
local bookings = KEYS[5] -- hash: table id -> booking, from pairing until the match's result
local seats = KEYS[6] -- sorted by name: account|table id
local listed = KEYS[7] -- sorted by name: listing|when booked|table id, for tables that exist
local checks = KEYS[8] -- sorted set: table id -> when to call CreateTable for it again
local state = KEYS[9] -- hash: maintenance, full_until, playing, and writes, which durable scripts bump
local wake_prefix = KEYS[10] -- with an account's id or a code, the channel that its streams listen on

local TICKET_GRACE_MS, OPENING_LEASE_MS = 30000, 1500

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function load(hash, field)
  local text = redis.call('HGET', hash, field)
  return text and cjson.decode(text) or nil
end

local function starting_with(set, prefix, ...)
  return redis.call('ZRANGE', set, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', ...)
end

local function count_starting_with(set, prefix)
  return redis.call('ZLEXCOUNT', set, '[' .. prefix, '(' .. prefix .. '\255')
end

local function last_part(place)
  return string.match(place, '[^|]*$')
end

local function always_write()
  redis.call('HINCRBY', state, 'writes', 1)
end

local function wake(name)
  redis.call('SPUBLISH', wake_prefix .. name, '')
end

local function save_ticket(ticket)
  redis.call('HSET', tickets, ticket.player.id, cjson.encode(ticket))
end

local function drop_ticket(ticket)
  redis.call('ZREM', waiting, ticket.place)
  redis.call('ZREM', partners, ticket.partner_place)
  redis.call('ZREM', expiries, ticket.player.id)
  redis.call('HDEL', tickets, ticket.player.id)
end

local function is_full()
  return (tonumber(redis.call('HGET', state, 'full_until')) or 0) > now
end

local function maintenance()
  local notice = redis.call('HGET', state, 'maintenance')
  return notice and { 'maintenance', notice }
end

-- Why these players may not have another table, if they may not.
local function objection_to(players, most_tables)
  for _, player in ipairs(players) do
    if player.id ~= '' and count_starting_with(seats, player.id .. '|') >= most_tables then
      return { 'too many tables', player.name }
    end
  end
  return maintenance() or is_full() and { 'full', '' }
end

local function listed_place(booking)
  return string.format('%s|%015.0f|%s', booking.listing, booking.at, booking.id)
end

local function book(booking)
  booking.at = now
  redis.call('HSET', bookings, booking.id, cjson.encode(booking))
  redis.call('ZADD', checks, now + OPENING_LEASE_MS, booking.id)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZADD', seats, 0, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or 1)
    end
  end
end

local function release(booking)
  for _, player in ipairs(booking.players) do
    if player.id ~= '' then
      redis.call('ZREM', seats, player.id .. '|' .. booking.id)
      redis.call('HINCRBY', state, 'playing', booking.listing == 'test' and 0 or -1)
    end
  end
  redis.call('HDEL', bookings, booking.id)
  redis.call('ZREM', listed, listed_place(booking))
  redis.call('ZREM', checks, booking.id)
end
