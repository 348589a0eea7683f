-- Applies a match exactly once, by compare-and-swap. After the rating changes come four arguments for
-- each account: its id, its standing as read, its new standing, and any score on the leaderboard.
-- Returns the rating changes as first applied, or nothing if a standing has changed since.
local standings, board, applied = unpack(KEYS)
local DEDUPLICATION_SECONDS = 30 * 86400

local changes = redis.call('GET', applied)
if not changes then
  for index = 2, #ARGV, 4 do
    if (redis.call('HGET', standings, ARGV[index]) or '') ~= ARGV[index + 1] then
      return nil
    end
  end
  for index = 2, #ARGV, 4 do
    redis.call('HSET', standings, ARGV[index], ARGV[index + 2])
    if ARGV[index + 3] ~= '' then
      redis.call('ZADD', board, ARGV[index + 3], ARGV[index])
    end
  end
  changes = ARGV[1]
end
redis.call('SET', applied, changes, 'EX', DEDUPLICATION_SECONDS) -- On a repeat too, for WAIT to confirm.
return changes
