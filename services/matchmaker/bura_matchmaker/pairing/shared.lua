-- What every pairing script starts with. All the keys share a hash tag, so that claiming tickets
-- and recording their table is one step.
local tickets = KEYS[1] -- hash: account -> ticket
local waiting = KEYS[2] -- sorted by name: the places of the tickets that may be paired
local expiries = KEYS[3] -- sorted set: account -> when its ticket lapses
local bookings = KEYS[4] -- hash: table id -> booking, from pairing until the match's result
local seats = KEYS[5] -- sorted by name: account|table id
local checks = KEYS[6] -- sorted set: table id -> when to call CreateTable for it again
local writes = KEYS[7] -- a counter, so that a durable script always writes
local wake_prefix = KEYS[8] -- with an account's id, the channel that its searches listen on

local FORMAT, TICKET_GRACE_MS, OPENING_LEASE_MS = 1, 30000, 1500

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function load(hash, field)
  local text = redis.call('HGET', hash, field)
  return text and cjson.decode(text) or nil
end

local function starting_with(set, prefix, ...)
  return redis.call('ZRANGE', set, '[' .. prefix, '(' .. prefix .. '\255', 'BYLEX', ...)
end

local function wake(account)
  redis.call('SPUBLISH', wake_prefix .. account, '')
end

local function save_ticket(ticket)
  redis.call('HSET', tickets, ticket.player.id, cjson.encode(ticket))
end

local function drop_ticket(ticket)
  redis.call('ZREM', waiting, ticket.place)
  redis.call('ZREM', expiries, ticket.player.id)
  redis.call('HDEL', tickets, ticket.player.id)
end

local function book(table_id, terms, players)
  local booking = cjson.encode({ format = FORMAT, id = table_id, terms = terms, players = players })
  redis.call('HSET', bookings, table_id, booking)
  redis.call('ZADD', checks, now + OPENING_LEASE_MS, table_id)
  for _, player in ipairs(players) do
    if player.id ~= '' then
      redis.call('ZADD', seats, 0, player.id .. '|' .. table_id)
    end
  end
  return booking
end
