-- Returns whether Redis has lost its data within a day, having noted a loss that the caller has seen.
local emptied, has_seen_loss = KEYS[1], ARGV[1] == '1'
if has_seen_loss then
  redis.call('SET', emptied, redis.call('TIME')[1], 'EX', 86400)
end
return redis.call('EXISTS', emptied)
