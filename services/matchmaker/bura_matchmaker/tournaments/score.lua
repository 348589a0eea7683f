-- Counts a result, once: only the call that takes its table out of `in_play` does. One that is not
-- scored, or that came too late, only frees the entries.
local plan, result = db.load(tournament_keys.plans, ARGV[1]), cjson.decode(ARGV[2])
local WIN, WIN_IN_A_STREAK, STREAK, PERFORMANCE_STEP, MATCHES_SHOWN = 2, 4, 2, 500, 20

local function score(entry, side)
  local points = not side.won and 0 or entry.streak >= STREAK and WIN_IN_A_STREAK or WIN
  local tally = side.won and 'wins' or 'losses'
  entry[tally], entry.score = entry[tally] + 1, entry.score + points
  entry.streak = side.won and entry.streak + 1 or 0
  entry.performance_sum = entry.performance_sum + side.opposition + PERFORMANCE_STEP * (side.won and 1 or -1)
  entry.performance = math.max(0, math.floor(entry.performance_sum / (entry.wins + entry.losses)))
  table.insert(entry.matches, { result.table_id, points, result.is_walkover })
  if #entry.matches > MATCHES_SHOWN then
    table.remove(entry.matches, 1)
  end
end

db.always_write()
local booking = Bookings.load(result.table_id)
if booking then
  Bookings.release(booking)
end
if not plan or redis.call('ZREM', tournament_keys.in_play, plan.id .. '|' .. result.table_id) == 0 then
  return
end
local counts = result.is_scored and result.finished_ms <= plan.finish_by
for _, side in ipairs(result.sides) do
  local entry = Entries.with(plan, 'player', side.account)
  entry.table_id = nil
  if counts then
    score(entry, side)
  end
  for _, player in ipairs(entry.players) do
    player.pause = player.pause == 0 and result.pauses[player.id] or player.pause
  end
  Entries.save(plan, entry)
end
plan.match_count = plan.match_count + (counts and 1 or 0)
Plans.save(plan)
