-- Returns a primary's witness, having first set it to the time if it is missing and ARGV[1] is
-- 'watch', or to minus the time if that is 'restored'.
local time = redis.call('TIME')
local now_ms = string.format('%d%03d', time[1], math.floor(time[2] / 1000))
if ARGV[1] == 'restored' then
  redis.call('SET', KEYS[1], '-' .. now_ms)
elseif ARGV[1] == 'watch' then
  redis.call('SET', KEYS[1], now_ms, 'NX')
end
return redis.call('GET', KEYS[1]) or '0'
