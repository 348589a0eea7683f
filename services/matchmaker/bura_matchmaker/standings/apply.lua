-- Applies a match exactly once, by compare-and-swap. After the rating changes come six arguments for
-- each account: its id, its standing as read, its new standing, and if the match was rated its
-- opponents, its score and its board. Returns the rating changes as first applied, or nothing if a
-- standing has changed since.
local applied = KEYS[#KEYS]
local DEDUPLICATION_SECONDS = 30 * 86400

local changes = redis.call('GET', applied)
if not changes then
  for index = 2, #ARGV, 6 do
    if (redis.call('HGET', standings, ARGV[index]) or '') ~= ARGV[index + 1] then
      return nil
    end
  end
  for index = 2, #ARGV, 6 do
    local account, _, standing, met, score, board = unpack(ARGV, index, index + 5)
    redis.call('HSET', standings, account, standing)
    if met ~= '' then
      redis.call('HSET', opponents, account, met)
      list(account, score, board)
    end
  end
  changes = ARGV[1]
end
redis.call('SET', applied, changes, 'EX', DEDUPLICATION_SECONDS) -- On a repeat too, for WAIT to confirm.
return changes
