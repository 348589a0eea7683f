-- A token bucket, as GCRA: the key holds the time at which the bucket will be full again.
-- Takes a token, or with a negative cost refunds one. Returns how long to wait, or 0.
local cost_ms, window_ms = tonumber(ARGV[1]), tonumber(ARGV[2])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local full_at = tonumber(redis.call('GET', KEYS[1])) or 0
-- No bucket is emptier than empty, unless the clock has been stepped back: then it starts afresh.
local owed = (full_at - now > window_ms + 1000 and 0 or math.max(full_at - now, 0)) + cost_ms
if owed > window_ms then
  return math.ceil(owed - window_ms)
elseif owed >= 1 then
  redis.call('SET', KEYS[1], string.format('%.3f', now + owed), 'PX', math.ceil(owed))
else
  redis.call('DEL', KEYS[1])
end
return 0
