-- Reads what a replica lacks of a table, and renews its presence lease: the seats connected to it.
-- Returns how much was read ('rest', 'whole' or 'archive'), the entries, the connected seats as a
-- bit mask, the shard's time, the chat if it has changed, the mutes, the blocks, and, where claims are
-- allowed, when each seat was last seen and then when each was warned.
local log, archive, clock, presence, chat, mutes, options, seen, channel = unpack(KEYS)
local length, head, replica, seats = tonumber(ARGV[1]), ARGV[2], ARGV[3], tonumber(ARGV[4])
local chat_version = ARGV[5]
local PRESENCE_SECONDS = 45
local SEATS = 15 -- The bit above these is for spectators.
local shard_time = tonumber(redis.call('HGET', clock, 'now')) or 0
local allows_claims, blocks = unpack(redis.call('HMGET', options, 'claims', 'blocks'))

local function read()
  if length > 0 then
    local entries = entries_of(log, length - 1, -1)
    if entries[1] and string.sub(table.remove(entries, 1), 1, 8) == head then
      return 'rest', entries
    end
  end
  local packed = redis.call('GET', archive)
  if packed then
    return 'archive', { packed }
  end
  return 'whole', entries_of(log, 0, -1)
end

local function mark_seen(present)
  for seat = 0, allows_claims and 3 or -1 do
    if bit.band(present, bit.lshift(1, seat)) > 0 then
      redis.call('HSET', seen, seat, shard_time)
    end
  end
end

local function renew_presence()
  local now = tonumber(redis.call('TIME')[1])
  local before, after = 0, seats
  local leases = redis.call('HGETALL', presence)
  for index = 1, #leases, 2 do
    local leased_seats, expires = string.match(leases[index + 1], '(%d+) (%d+)')
    before = bit.bor(before, tonumber(leased_seats))
    if leases[index] == replica then -- Those that have just left were here until now.
      mark_seen(tonumber(leased_seats))
    end
    if leases[index] == replica or tonumber(expires) < now then
      redis.call('HDEL', presence, leases[index])
    else
      after = bit.bor(after, tonumber(leased_seats))
    end
  end
  if seats > 0 then
    mark_seen(seats)
    redis.call('HSET', presence, replica, seats .. ' ' .. (now + PRESENCE_SECONDS))
    redis.call('EXPIRE', presence, PRESENCE_SECONDS)
  end
  before, after = bit.band(before, SEATS), bit.band(after, SEATS)
  if after ~= before then
    redis.call('SPUBLISH', channel, 'P' .. string.char(after))
  end
  return after
end

local function changed_chat()
  local version = redis.call('HGET', chat, 'version') or ''
  return version ~= chat_version and { version, redis.call('HGET', chat, 'messages') }
end

local extent, entries = read()
local connected = seats and renew_presence() or 0
local muted = tonumber(redis.call('GET', mutes)) or 0
local times = allows_claims and redis.call('HMGET', seen, 0, 1, 2, 3, 'warned:0', 'warned:1', 'warned:2', 'warned:3')
return { extent, entries, connected, shard_time, changed_chat(), muted, tonumber(blocks) or 0, times }
