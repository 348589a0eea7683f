-- Reads tournaments, and changes nothing.
local action, found = ARGV[1], {}
local TABLES_SHOWN, LEADERS_SEARCHED = 10, 40

-- An entry, its place, whether a player is absent, and whether its table has yet to open. False for none.
local function shown(id, stored, place)
  if not stored then
    return false
  end
  local entry, is_absent = cjson.decode(stored), false
  for _, player in ipairs(entry.players) do
    is_absent = is_absent or not Presence.is_present(player.id)
  end
  local booking = entry.table_id and Bookings.load(entry.table_id)
  return { stored, place or Entries.place_of(id, entry), is_absent, booking and not booking.secret_hash or false }
end

local function entry_of(id, account)
  return shown(id, Entries.with(id, 'player', account))
end

if action == 'list' then
  local prefix, after, which, count = ARGV[2] .. '|', ARGV[3], ARGV[4], tonumber(ARGV[5])
  for _, member in ipairs(redis.call('ZRANGE', tournament_keys.lists, '(' .. prefix .. after, '(' .. prefix .. '\255', 'BYLEX')) do
    local has_started = redis.call('ZSCORE', tournament_keys.lists, 'started|' .. string.sub(member, #prefix + 1))
    if which ~= (has_started and 'upcoming' or 'started') then
      table.insert(found, Plans.shown(db.id_in(member)))
      if #found == count then
        break
      end
    end
  end
  return found
elseif action == 'series' then
  for _, stored in ipairs(redis.call('HVALS', tournament_keys.plans)) do
    local plan = cjson.decode(stored)
    found[#found + 1] = plan.series == ARGV[2] and Plans.shown(plan.id) or nil
  end
  return found
elseif action == 'entered' then
  for index, member in ipairs(db.starting_with(tournament_keys.lists, 'in-' .. ARGV[2] .. '|')) do
    found[index] = { Plans.shown(db.id_in(member)), entry_of(db.id_in(member), ARGV[2]) }
  end
  return found
end

local id = ARGV[2]
local plan = Plans.shown(id)
if not plan then
  return nil
elseif action == 'entry' then
  return { plan, entry_of(id, ARGV[3]) }
elseif action == 'snapshot' then
  return { plan, redis.call('HGET', tournament_keys.versions, id) or '0', db.starting_with(tournament_keys.roster, id .. '|') }
elseif action == 'tables' then
  return db.starting_with(tournament_keys.in_play, id .. '|')
end

local function ranked(skip, count)
  local first = Entries.count_before(id) + skip
  count = math.min(count, db.count_starting_with(tournament_keys.ranks, id .. '|') - skip)
  return count > 0 and redis.call('ZRANGE', tournament_keys.ranks, first, first + count - 1) or {}
end

local skip, tables, seen = tonumber(ARGV[3]), {}, {}
for index, rank in ipairs(ranked(skip, tonumber(ARGV[4]))) do
  found[index] = shown(id, Entries.stored(id, rank), skip + index)
end
if action == 'standings' then
  return found
end

local function offer(table_id)
  if table_id and not seen[table_id] and #tables < TABLES_SHOWN then
    seen[table_id] = true
    table.insert(tables, Bookings.stored(table_id) or nil)
  end
end

local any_tables = db.starting_with(tournament_keys.in_play, id .. '|', 'LIMIT', 0, TABLES_SHOWN)
for _, rank in ipairs(any_tables[1] and ranked(0, LEADERS_SEARCHED) or {}) do
  offer(#tables < TABLES_SHOWN and cjson.decode(Entries.stored(id, rank)).table_id)
end
for _, member in ipairs(any_tables) do
  offer(db.id_in(member))
end
local leader = ranked(0, 1)[1]
return {
  plan, found, entry_of(id, ARGV[5]), tables,
  redis.call('HEXISTS', keys.state, 'maintenance'), leader and Entries.stored(id, leader) or false,
}
