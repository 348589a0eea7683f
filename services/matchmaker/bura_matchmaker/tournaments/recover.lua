-- Puts back a tournament that Redis has lost, unless another matchmaker has. One whose start has passed
-- may have had scores, so it is cancelled and never run again.
local plan, saved = cjson.decode(ARGV[1]), cjson.decode(ARGV[2])

local function has_successor()
  for _, text in ipairs(redis.call('HVALS', tournament_keys.plans)) do
    local other = cjson.decode(text)
    if other.series == plan.series and other.starts > plan.starts then
      return true
    end
  end
  return false
end

db.always_write()
if redis.call('HEXISTS', tournament_keys.plans, plan.id) == 1 then
  return
end
plan.has_next = plan.repeats > 0 and has_successor()
redis.call('HSET', tournament_keys.versions, plan.id, saved.version)
add(plan)
for _, each in ipairs(saved.entries) do
  local entry = Entries.new(plan, each.number, each.code)
  for _, player in ipairs(each.players) do
    Entries.enrol(plan, entry, player)
  end
  Entries.save(plan, entry)
end
if saved.is_cancelled then
  close(plan, 'cancelled', saved.reason)
elseif now >= plan.starts then
  close(plan, 'cancelled', saved.reason_if_started)
end
Plans.save(plan)
