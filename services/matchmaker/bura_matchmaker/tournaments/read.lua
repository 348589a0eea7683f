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
  for index, member in ipairs(redis.call('ZRANGE', lists, from, to, 'BYLEX', 'LIMIT', 0, ARGV[5])) do
    found[index] = shown_plan(load(plans, id_in(member)))
  end
  return found
elseif action == 'entered' then
  for index, member in ipairs(starting_with(lists, 'in-' .. ARGV[2] .. '|')) do
    local plan = load(plans, id_in(member))
    found[index] = { shown(plan, entry_with(plan, 'player', ARGV[2])), shown_plan(plan) }
  end
  return found
end

local plan = load(plans, ARGV[2])

local function own_entry(account_id)
  local entry = entry_with(plan, 'player', account_id)
  return entry and shown(plan, entry) or ''
end

if not plan then
  return nil
elseif action == 'entry' then
  return { shown_plan(plan), own_entry(ARGV[3]) }
elseif action == 'tables' then
  return starting_with(in_play, plan.id .. '|')
end

local function ranked(skip, count)
  local first = count_before(ranks, plan) + skip
  count = math.min(count, count_starting_with(ranks, plan.id .. '|') - skip)
  return count > 0 and redis.call('ZRANGE', ranks, first, first + count - 1) or {}
end

local skip, tables, seen = tonumber(ARGV[3]), {}, {}
for index, rank in ipairs(ranked(skip, tonumber(ARGV[4]))) do
  found[index] = shown(plan, load_entry(plan, id_in(rank)), skip + index)
end

local function offer(table_id)
  if table_id and not seen[table_id] and #tables < TABLES_SHOWN then
    seen[table_id] = true
    table.insert(tables, stored_booking(table_id) or nil)
  end
end

local any_tables = starting_with(in_play, plan.id .. '|', 'LIMIT', 0, TABLES_SHOWN)
for _, rank in ipairs(any_tables[1] and ranked(0, LEADERS_SEARCHED) or {}) do
  offer(#tables < TABLES_SHOWN and load_entry(plan, id_in(rank)).table_id)
end
for _, member in ipairs(any_tables) do
  offer(id_in(member))
end
local leader = plan.outcome and ranked(0, 1)[1]
return {
  shown_plan(plan), found, own_entry(ARGV[5]), tables,
  redis.call('HEXISTS', state, 'maintenance'), leader and shown(plan, load_entry(plan, id_in(leader)), 1) or '',
}
