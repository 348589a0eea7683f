-- Puts an account on its boards, unless its standing has changed since it was read. With no score, it
-- takes it off them, and with 'delete' deletes its standing too.
local account, standing, score, board = unpack(ARGV)
if score == '' or redis.call('HGET', standings, account) == standing then
  list(account, score, board)
end
if standing == 'delete' then
  redis.call('HDEL', standings, account)
  redis.call('HDEL', opponents, account)
end
