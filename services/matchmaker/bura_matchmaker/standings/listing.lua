-- With no score, the account is on no board. Otherwise it is on everyone's, and on `own`.
local function list(account, score, own)
  for number = 0, 2 do
    if score ~= '' and (number == 0 or number == tonumber(own)) then
      redis.call('ZADD', boards[number], score, account)
    else
      redis.call('ZREM', boards[number], account)
    end
  end
end
