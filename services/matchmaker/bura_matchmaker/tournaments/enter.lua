-- Enters a player or ends their pause, or pauses or withdraws them. Returns 'done' and their entry, if
-- they have one, or a refusal.
local action, plan, player = ARGV[1], db.load(tournament_keys.plans, ARGV[2]), cjson.decode(ARGV[3])
db.always_write()
if not plan or plan.outcome or action == 'join' and now >= plan.ends then
  return { 'closed', '' }
end
local entry = Entries.with(plan, 'player', player.id)
local own_list = 'in-' .. player.id

local function withdraw()
  redis.call('ZREM', tournament_keys.roster, Entries.roster_prefix(plan, 'player', player.id) .. entry.number)
  redis.call('ZREM', tournament_keys.lists, Plans.list_entry(own_list, plan))
  table.remove(entry.players, entry.players[1].id == player.id and 1 or 2)
  if entry.players[1] then
    Entries.save(plan, entry)
  else
    Entries.unindex(entry)
    redis.call('ZREM', tournament_keys.roster, Entries.roster_prefix(plan, 'code', entry.code) .. entry.number)
    redis.call('HDEL', tournament_keys.entries, plan.id .. '|' .. entry.number)
    plan.size = plan.size - 1
    Plans.save(plan)
  end
  Plans.raise_version(plan)
  Entries.drop_unused_name(player.id)
  Presence.notify(player.id)
  entry = nil
end

local is_whole = entry and #entry.players == plan.side_size
if action == 'join' and not is_whole and not (entry and (ARGV[4] == '' or ARGV[4] == entry.code)) then
  local code, max_entries, max_entered = ARGV[4], tonumber(ARGV[5]), tonumber(ARGV[6])
  local partners_entry = code ~= '' and Entries.with(plan, 'code', code)
  if plan.side_size == 2 and code == '' then
    return { 'no partner code', '' }
  elseif partners_entry and partners_entry.rank then
    return { 'partner code in use', '' }
  elseif not entry and not partners_entry and plan.size >= max_entries then
    return { 'no room', '' }
  elseif not entry and db.count_starting_with(tournament_keys.lists, own_list .. '|') >= max_entered then
    return { 'too many', 'entered' }
  elseif entry then -- Still alone, and with another code now.
    withdraw()
  end
  entry = partners_entry or Entries.new(plan, plan.last_number + 1, code)
  Entries.enrol(plan, entry, player)
  Plans.save(plan)
  Plans.raise_version(plan)
elseif action == 'pause' and entry and (now < plan.starts or not is_whole) then
  withdraw()
end
if not entry then
  return { 'done', '' }
end
for _, each in ipairs(entry.players) do
  each.pause = each.id == player.id and player.pause or each.pause
end
Entries.save(plan, entry)
return { 'done', Entries.shown(plan, entry) }
