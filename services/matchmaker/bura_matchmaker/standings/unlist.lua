-- Takes an account off the leaderboard, and with 'delete' deletes its standing too. Given a score,
-- puts it back.
local standings, board = unpack(KEYS)
local account, how = unpack(ARGV)
redis.call('ZREM', board, account)
if how == 'delete' then
  redis.call('HDEL', standings, account)
elseif how ~= 'hide' then
  redis.call('ZADD', board, how, account)
end
