-- Reads tournaments, and changes nothing.
local action, found = ARGV[1], {}
local TABLES_SHOWN, LEADERS_SEARCHED = 10, 40

if action == 'list' then -- From a cursor, those whose start is in a range that `now` may bound.
  local prefix, after, which = ARGV[2] .. '|', ARGV[3], ARGV[4]
  local started = prefix .. string.format('%015.0f', now + 1)
  local from = '(' .. prefix .. after
  if which == 'upcoming' and (tonumber(string.sub(after, 1, 15)) or 0) <= now then
    from = '[' .. started
  end
  local to = '(' .. (which == 'started' and started or prefix .. '\255')
  for index, member in ipairs(redis.call('ZRANGE', tournament_keys.lists, from, to, 'BYLEX', 'LIMIT', 0, ARGV[5])) do
    found[index] = Plans.shown(db.load(tournament_keys.plans, db.id_in(member)))
  end
  return found
elseif action == 'entered' then
  for index, member in ipairs(db.starting_with(tournament_keys.lists, 'in-' .. ARGV[2] .. '|')) do
    local plan = db.load(tournament_keys.plans, db.id_in(member))
    found[index] = { Entries.shown(plan, Entries.with(plan, 'player', ARGV[2])), Plans.shown(plan) }
  end
  return found
end

local plan = db.load(tournament_keys.plans, ARGV[2])

local function own_entry(account_id)
  local entry = Entries.with(plan, 'player', account_id)
  return entry and Entries.shown(plan, entry) or ''
end

if not plan then
  return nil
elseif action == 'entry' then
  return { Plans.shown(plan), own_entry(ARGV[3]) }
elseif action == 'snapshot' then
  local version = redis.call('HGET', tournament_keys.versions, plan.id) or '0'
  return { Plans.shown(plan), version, db.starting_with(tournament_keys.roster, plan.id .. '|') }
elseif action == 'entries' then
  for index = 3, #ARGV do
    found[index - 2] = own_entry(ARGV[index])
  end
  return found
elseif action == 'tables' then
  return db.starting_with(tournament_keys.in_play, plan.id .. '|')
end

local function ranked(skip, count)
  local first = Entries.count_before(tournament_keys.ranks, plan) + skip
  count = math.min(count, db.count_starting_with(tournament_keys.ranks, plan.id .. '|') - skip)
  return count > 0 and redis.call('ZRANGE', tournament_keys.ranks, first, first + count - 1) or {}
end

local skip, tables, seen = tonumber(ARGV[3]), {}, {}
for index, rank in ipairs(ranked(skip, tonumber(ARGV[4]))) do
  found[index] = Entries.shown(plan, Entries.load(plan, db.id_in(rank)), skip + index)
end

local function offer(table_id)
  if table_id and not seen[table_id] and #tables < TABLES_SHOWN then
    seen[table_id] = true
    table.insert(tables, Bookings.stored(table_id) or nil)
  end
end

local any_tables = db.starting_with(tournament_keys.in_play, plan.id .. '|', 'LIMIT', 0, TABLES_SHOWN)
for _, rank in ipairs(any_tables[1] and ranked(0, LEADERS_SEARCHED) or {}) do
  offer(#tables < TABLES_SHOWN and Entries.load(plan, db.id_in(rank)).table_id)
end
for _, member in ipairs(any_tables) do
  offer(db.id_in(member))
end
local leader = plan.outcome and ranked(0, 1)[1]
return {
  Plans.shown(plan), found, own_entry(ARGV[5]), tables,
  redis.call('HEXISTS', keys.state, 'maintenance'), leader and Entries.shown(plan, Entries.load(plan, db.id_in(leader)), 1) or '',
}
