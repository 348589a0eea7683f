-- Consumers' outboxes hold table ids, each scored by the Unix time at which its lease ends.
local function unix_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
