-- Makes a tournament, or moves one on. Returns 'done' and the tournament, or a refusal.
local action, id = ARGV[1], ARGV[2]
local plan = db.load(tournament_keys.plans, id)

local function stop_series(reason)
  for _, member in ipairs(db.starting_with(tournament_keys.lists, 'host|')) do
    local other = db.load(tournament_keys.plans, db.id_in(member))
    if other.series == plan.series and other.id ~= id then
      other.repeats = 0
      Plans.raise_version(other)
      if now < other.starts then
        close(other, 'cancelled', reason)
      end
      Plans.save(other)
    end
  end
  plan.repeats = 0
  Plans.raise_version(plan)
end

db.always_write()
if action == 'create' and not plan then
  plan = cjson.decode(ARGV[3])
  if plan.maker ~= '' and Capacity.maintenance() then
    return Capacity.maintenance()
  end
  for list, most in pairs(cjson.decode(ARGV[4])) do
    if db.count_starting_with(tournament_keys.lists, list .. '|') >= most then
      return { 'too many', list }
    end
  end
  add(plan)
elseif not plan then
  return { 'missing', '' }
elseif action == 'repeat' and plan.repeats > 0 and not plan.has_next then
  plan.has_next = true
  add(cjson.decode(ARGV[3]))
elseif action == 'announce' and plan.announced ~= ARGV[3] then -- That pairing has started, or stopped.
  plan.announced = ARGV[3]
  tell_players(plan)
elseif action == 'give up' then -- On a match that has had its time.
  redis.call('ZREM', tournament_keys.in_play, id .. '|' .. ARGV[3])
elseif action == 'finish' and not plan.outcome then
  if now >= plan.ends and db.count_starting_with(tournament_keys.in_play, id .. '|') == 0 then
    close(plan, 'finished')
  end
elseif action == 'cancel' then
  local reason, only_upcoming, stops_series = ARGV[3], ARGV[4] == '1', ARGV[5] == '1'
  if plan.outcome == 'finished' or only_upcoming and not plan.outcome and now >= plan.starts then
    return { 'too late', '' }
  end
  if stops_series then
    stop_series(reason)
  end
  if not plan.outcome then
    close(plan, 'cancelled', reason)
  end
elseif action == 'handed over' then
  redis.call('HSET', tournament_keys.versions, id, ARGV[3])
elseif action == 'delete' then
  for _, member in ipairs(db.starting_with(tournament_keys.roster, id .. '|player|')) do
    redis.call('HDEL', tournament_keys.entries, id .. '|' .. db.id_in(member))
    Entries.drop_unused_name(string.match(member, '|player|(.*)|'))
  end
  Entries.drop_unused_name(plan.maker)
  for _, set in ipairs({ tournament_keys.roster, tournament_keys.ranks, tournament_keys.unpaired }) do
    remove_starting_with(set, id .. '|')
  end
  redis.call('HDEL', tournament_keys.plans, id)
  redis.call('HDEL', tournament_keys.versions, id)
  return { 'missing', '' }
end
Plans.save(plan)
return { 'done', Plans.shown(plan) }
