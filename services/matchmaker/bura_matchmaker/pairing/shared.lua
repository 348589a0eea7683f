-- The prelude of every pairing script. All the keys share a hash tag, so that claiming tickets
-- and recording their table is one step.
local tickets = KEYS[1] -- hash: account -> ticket
local waiting = KEYS[2] -- lexicographic index: pool|rating|since|account, for tickets that may be paired
local partners = KEYS[3] -- lexicographic index: pool|partner code|since|account
local expiries = KEYS[4] -- sorted set: account -> when its ticket expires
local seats = KEYS[6] -- lexicographic index: account|table id
local state = KEYS[9] -- hash: maintenance, full_until, playing, and writes, which durable scripts bump
local channel_prefix = KEYS[10] -- with an account's id or a code, the channel that its streams subscribe to

-- Bookings are in two partitions. A matchmaker from before house rules knows only the first, so it
-- never opens, lists or trips over a house table.
local standard = {
  bookings = KEYS[5], -- hash: table id -> booking, from pairing until the match's result
  listed = KEYS[7], -- lexicographic index: listing|when booked|table id, for tables that exist
  attempts = KEYS[8], -- sorted set: table id -> when to call CreateTable for it again
}
local house = { bookings = KEYS[11], listed = KEYS[12], attempts = KEYS[13] }
local partitions = { standard, house }

local involved = KEYS[14] -- lexicographic index: account|code, for the invitations that its stream shows
local members = KEYS[15] -- hash: code -> those accounts
local reviews = KEYS[16] -- sorted set: code -> when to look at that invitation again, in seconds
local open = KEYS[17] -- sorted set: code -> when it came into the lobby
local strikes = KEYS[18] -- hash: account -> the pairings that it has aborted, less those played since
local waits = KEYS[19] -- sorted set: account -> when it may next be paired
local relations = KEYS[20] -- lexicographic index: account|follow, block, follow-by or block-by|other
local present, online, bots = KEYS[21], KEYS[22], KEYS[23] -- sorted sets: account -> when its lease ends

-- A stored ticket's `place` and `partner_place` are its entries in `waiting` and `partners`, and its
-- `holder` is the id of the stream that last renewed it.

local TICKET_GRACE_MS, OPENING_LEASE_MS = 30000, 1500

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function load(hash, field)
  local text = redis.call('HGET', hash, field)
  return text and cjson.decode(text) or nil
end

-- See Terms.encode.
local function partition_for(terms)
  return string.sub(terms, -2) == '}]' and house or standard
end

local function stored_booking(table_id)
  return redis.call('HGET', standard.bookings, table_id) or redis.call('HGET', house.bookings, table_id)
end

local function load_booking(table_id)
  local text = stored_booking(table_id)
  return text and cjson.decode(text) or nil
end

local function starting_with(set, prefix, ...)
  return redis.call('ZRANGE', set, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', ...)
end

local function count_starting_with(set, prefix)
  return redis.call('ZLEXCOUNT', set, '[' .. prefix, '(' .. prefix .. '\255')
end

local function id_in(entry)
  return string.match(entry, '[^|]*$')
end

-- WAIT confirms only writes, so a durable script writes even when it changes nothing.
local function always_write()
  redis.call('HINCRBY', state, 'writes', 1)
end

local function notify(name)
  redis.call('SPUBLISH', channel_prefix .. name, '')
end

local function is_available(ticket)
  return ticket.connected_until >= now and (ticket.held_until or 0) <= now and not (ticket.table_id or ticket.is_ended)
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
