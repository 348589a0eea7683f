-- Returns a board's size, and for each account its standing, its opponents and its rank, which equal
-- scores share. Given a range of positions, the accounts are those in it.
local board = boards[tonumber(ARGV[1])]
local accounts = ARGV[2] == 'positions' and redis.call('ZRANGE', board, ARGV[3], ARGV[4], 'REV')
  or { unpack(ARGV, 3) }
local rows = {}
for index, account in ipairs(accounts) do
  local score = redis.call('ZSCORE', board, account)
  rows[index] = {
    account,
    redis.call('HGET', standings, account) or '',
    redis.call('HGET', opponents, account) or '',
    score and redis.call('ZCOUNT', board, '(' .. score, '+inf') + 1 or 0,
  }
end
return { redis.call('ZCARD', board), rows }
