-- Accounts that need some work, each scored by when it is due.
local due = KEYS[1]
local action, time = ARGV[1], ARGV[2]
if action == 'add' then
  for index = 3, #ARGV do
    redis.call('ZADD', due, time, ARGV[index])
  end
elseif action == 'lease' then
  local leased = redis.call('ZRANGE', due, '-inf', time, 'BYSCORE', 'LIMIT', 0, ARGV[4])
  for _, account in ipairs(leased) do
    redis.call('ZADD', due, ARGV[3], account)
  end
  return leased
else -- Ends the lease that ran until `time`. An account that was added again meanwhile stays due.
  for index = 3, #ARGV, 2 do
    local account, again_at = ARGV[index], ARGV[index + 1]
    if tonumber(redis.call('ZSCORE', due, account) or time) >= tonumber(time) then
      redis.call('ZREM', due, account)
      if again_at ~= '' then
        redis.call('ZADD', due, again_at, account)
      end
    end
  end
end
