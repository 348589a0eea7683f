-- Returns the leaderboard's size, and for each account its standing and its rank. Given a range of
-- ranks, the accounts are those in it.
local standings, board = unpack(KEYS)
local accounts = ARGV[1] == 'ranks' and redis.call('ZRANGE', board, ARGV[2], ARGV[3], 'REV')
  or { unpack(ARGV, 2) }
local rows = {}
for index, account in ipairs(accounts) do
  local rank = redis.call('ZREVRANK', board, account)
  rows[index] = { account, redis.call('HGET', standings, account) or '', rank and rank + 1 or 0 }
end
return { redis.call('ZCARD', board), rows }
