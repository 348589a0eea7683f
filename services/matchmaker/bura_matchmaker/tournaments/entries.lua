-- The start of every tournament script. Its keys share the bookings' hash tag, so that pairing two entries
-- and booking their table is one step, as is counting a result and freeing its seats.
local tournament_keys = {
  plans = keys['tournament-plans'],
  lists = keys['tournament-lists'],
  entries = keys['tournament-entries'],
  roster = keys['tournament-roster'],
  ranks = keys['tournament-ranks'],
  unpaired = keys['tournament-waiting'],
  in_play = keys['tournament-tables'],
  due = keys['tournament-due'],
  versions = keys['tournament-versions'],
}
local Plans, Entries = {}, {}

function Plans.save(plan)
  redis.call('HSET', tournament_keys.plans, plan.id, cjson.encode(plan))
end

-- It keeps up with the clock, so that it also passes a version that only SQL remembers.
function Plans.raise_version(plan)
  local last = tonumber(redis.call('HGET', tournament_keys.versions, plan.id)) or 0
  redis.call('HSET', tournament_keys.versions, plan.id, math.max(last + 1, now))
end

function Plans.list_entry(list, plan)
  return string.format('%s|%015.0f|%s', list, plan.starts, plan.id)
end

function Plans.is_pairing(plan)
  return not plan.outcome and plan.starts <= now and now < plan.ends
end

function Entries.load(plan, number)
  return db.load(tournament_keys.entries, plan.id .. '|' .. number)
end

-- `kind` is 'player' or 'code'.
function Entries.roster_prefix(plan, kind, name)
  return plan.id .. '|' .. kind .. '|' .. name .. '|'
end

function Entries.with(plan, kind, name)
  local found = db.starting_with(tournament_keys.roster, Entries.roster_prefix(plan, kind, name))[1]
  return found and Entries.load(plan, db.id_in(found))
end

-- The caller saves the plan, and the entry once it has a player.
function Entries.new(plan, count, code)
  plan.size, plan.last_number = plan.size + 1, math.max(plan.last_number, count)
  local number = string.format('%09d', count)
  if code ~= '' then
    redis.call('ZADD', tournament_keys.roster, 0, Entries.roster_prefix(plan, 'code', code) .. number)
  end
  return {
    number = number, code = code, players = {}, matches = {},
    score = 0, wins = 0, losses = 0, streak = 0, performance = 0, performance_sum = 0,
  }
end

function Entries.enrol(plan, entry, player)
  table.insert(entry.players, player)
  redis.call('ZADD', tournament_keys.roster, 0, Entries.roster_prefix(plan, 'player', player.id) .. entry.number)
  redis.call('ZADD', tournament_keys.lists, 0, Plans.list_entry('in-' .. player.id, plan))
end

function Entries.drop_unused_name(account)
  if not Entries.takes_part(account) then
    redis.call('HDEL', keys['entrant-names'], account)
  end
end

function Entries.takes_part(account)
  return db.count_starting_with(tournament_keys.lists, 'in-' .. account .. '|') > 0
    or db.count_starting_with(tournament_keys.lists, 'made-' .. account .. '|') > 0
end

function Entries.count_before(set, plan)
  return redis.call('ZLEXCOUNT', set, '-', '(' .. plan.id .. '|')
end

function Entries.place_of(plan, entry)
  return entry.rank and redis.call('ZRANK', tournament_keys.ranks, entry.rank) - Entries.count_before(tournament_keys.ranks, plan) + 1 or 0
end

function Entries.unindex(entry)
  redis.call('ZREM', tournament_keys.ranks, entry.rank or '')
  redis.call('ZREM', tournament_keys.unpaired, entry.queued or '')
  entry.rank, entry.queued = nil, nil
end

-- An entry's `rank` and `queued` are its members in `ranks` and `unpaired`.
function Entries.save(plan, entry)
  local accounts, is_paused, is_whole = {}, false, #entry.players == plan.side_size
  for index, player in ipairs(entry.players) do
    accounts[index], is_paused = player.id, is_paused or player.pause ~= 0
    Presence.notify(player.id)
  end
  local queued = entry.queued
  Entries.unindex(entry)
  if is_whole then
    entry.rank = string.format('%s|%07d|%05d|%s', plan.id, 9999999 - entry.score, 99999 - entry.performance, entry.number)
    redis.call('ZADD', tournament_keys.ranks, 0, entry.rank)
  end
  if is_whole and not is_paused and not entry.table_id then
    local since = math.max(now, plan.starts)
    entry.queued = queued or string.format('%s|%015.0f|%s|%s', plan.id, since, table.concat(accounts, ','), entry.number)
    redis.call('ZADD', tournament_keys.unpaired, 0, entry.queued)
  end
  redis.call('HSET', tournament_keys.entries, plan.id .. '|' .. entry.number, cjson.encode(entry))
end

-- The entry with what is not stored in it. A table is shown only once it is open.
function Entries.shown(plan, entry, place)
  entry.place = place or Entries.place_of(plan, entry)
  for _, player in ipairs(entry.players) do
    entry.is_absent = entry.is_absent or not Presence.is_present(player.id)
  end
  local booking = entry.table_id and Bookings.load(entry.table_id)
  if booking and not booking.secret_hash then
    entry.table_id = nil
  end
  return cjson.encode(entry)
end

-- The same for a tournament.
function Plans.shown(plan)
  plan.now = now
  plan.entry_count = db.count_starting_with(tournament_keys.ranks, plan.id .. '|')
  plan.table_count = db.count_starting_with(tournament_keys.in_play, plan.id .. '|')
  return cjson.encode(plan)
end
