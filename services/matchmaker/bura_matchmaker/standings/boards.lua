-- The prelude of the standings' scripts, for one variant.
local standings, opponents = KEYS[1], KEYS[2]
local boards = { [0] = KEYS[3], KEYS[4], KEYS[5] } -- By bura.v1.Board: everyone, people, bots.

-- With no score, the account is on no board. Otherwise it is on everyone's, and on `own`.
local function list(account, score, own)
  for number = 0, #boards do
    if score ~= '' and (number == 0 or number == tonumber(own)) then
      redis.call('ZADD', boards[number], score, account)
    else
      redis.call('ZREM', boards[number], account)
    end
  end
end
