-- Takes an account off the leaderboard, and forgets its standing too, or puts it back at a score.
local standings, board = unpack(KEYS)
local account, how = unpack(ARGV)
redis.call('ZREM', board, account)
if how == 'forget' then
  redis.call('HDEL', standings, account)
elseif how ~= 'hide' then
  redis.call('ZADD', board, how, account)
end
