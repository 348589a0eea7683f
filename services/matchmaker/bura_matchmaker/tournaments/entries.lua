-- The prelude of every tournament script, after pairing's. The keys share its hash tag, so that pairing
-- two entries and booking their table is one step, as is counting a result and freeing its seats.
-- Nothing here holds a player's name.
local plans = KEYS[#KEYS - 7] -- hash: id -> tournament, until it is over and has been shelved
local lists = KEYS[#KEYS - 6] -- lexicographic index: list|start|id, until it is over
local entries = KEYS[#KEYS - 5] -- hash: id|entry's number -> entry
local roster = KEYS[#KEYS - 4] -- lexicographic index: id|player|account|number, and id|code|partner code|number
local ranks = KEYS[#KEYS - 3] -- lexicographic index: id|score, inverted|performance, inverted|number
local unpaired = KEYS[#KEYS - 2] -- lexicographic index: id|since|accounts|number, for entries that want a match
local in_play = KEYS[#KEYS - 1] -- lexicographic index: id|table id, until its result is counted
local due = KEYS[#KEYS] -- sorted set: id -> when a matchmaker should next look at it, in seconds

local function save_plan(plan)
  redis.call('HSET', plans, plan.id, cjson.encode(plan))
end

local function list_entry(list, plan)
  return string.format('%s|%015.0f|%s', list, plan.starts, plan.id)
end

local function is_pairing(plan)
  return not plan.outcome and plan.starts <= now and now < plan.ends
end

local function load_entry(plan, number)
  return load(entries, plan.id .. '|' .. number)
end

-- `kind` is 'player' or 'code'.
local function roster_prefix(plan, kind, name)
  return plan.id .. '|' .. kind .. '|' .. name .. '|'
end

local function entry_with(plan, kind, name)
  local found = starting_with(roster, roster_prefix(plan, kind, name))[1]
  return found and load_entry(plan, id_in(found))
end

local function count_before(set, plan)
  return redis.call('ZLEXCOUNT', set, '-', '(' .. plan.id .. '|')
end

local function place_of(plan, entry)
  return entry.rank and redis.call('ZRANK', ranks, entry.rank) - count_before(ranks, plan) + 1 or 0
end

local function unindex(entry)
  redis.call('ZREM', ranks, entry.rank or '')
  redis.call('ZREM', unpaired, entry.queued or '')
  entry.rank, entry.queued = nil, nil
end

-- An entry's `rank` and `queued` are its members in `ranks` and `unpaired`.
local function save_entry(plan, entry)
  local accounts, is_paused, is_whole = {}, false, #entry.players == plan.side_size
  for index, player in ipairs(entry.players) do
    accounts[index], is_paused = player.id, is_paused or player.pause ~= 0
    notify(player.id)
  end
  local queued = entry.queued
  unindex(entry)
  if is_whole then
    entry.rank = string.format('%s|%07d|%05d|%s', plan.id, 9999999 - entry.score, 99999 - entry.performance, entry.number)
    redis.call('ZADD', ranks, 0, entry.rank)
  end
  if is_whole and not is_paused and not entry.table_id then
    local since = math.max(now, plan.starts)
    entry.queued = queued or string.format('%s|%015.0f|%s|%s', plan.id, since, table.concat(accounts, ','), entry.number)
    redis.call('ZADD', unpaired, 0, entry.queued)
  end
  redis.call('HSET', entries, plan.id .. '|' .. entry.number, cjson.encode(entry))
end

-- The entry with what is not stored in it. A table is shown only once it is open.
local function shown(plan, entry, place)
  entry.place = place or place_of(plan, entry)
  for _, player in ipairs(entry.players) do
    entry.is_absent = entry.is_absent or not is_present(player.id)
  end
  local booking = entry.table_id and load_booking(entry.table_id)
  if booking and not booking.secret_hash then
    entry.table_id = nil
  end
  return cjson.encode(entry)
end

-- The same for a tournament.
local function shown_plan(plan)
  plan.now = now
  plan.entry_count = count_starting_with(ranks, plan.id .. '|')
  plan.table_count = count_starting_with(in_play, plan.id .. '|')
  return cjson.encode(plan)
end
