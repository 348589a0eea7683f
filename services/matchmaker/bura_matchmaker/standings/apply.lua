-- Counts a match for its players, once. After the table's id come pairs: an account, and 1 if it won.
local applied, played, won = unpack(KEYS)
local REMEMBERED_SECONDS = 30 * 86400

local time = redis.call('TIME')
-- The score changes on a repeat too, so that the script always writes.
local is_new = redis.call('ZADD', applied, time[1] .. '.' .. time[2], ARGV[1]) == 1
if is_new then
  for index = 2, #ARGV, 2 do
    redis.call('HINCRBY', played, ARGV[index], 1)
    redis.call('HINCRBY', won, ARGV[index], ARGV[index + 1])
  end
end
redis.call('ZREMRANGEBYSCORE', applied, '-inf', time[1] - REMEMBERED_SECONDS)
