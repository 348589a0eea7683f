-- Redis's time, which all replicas share, and which goes on through an outage.
local function unix_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
