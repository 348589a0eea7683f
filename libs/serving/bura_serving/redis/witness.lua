-- Returns a primary's witness, having first set it to the time if it is missing.
local time = redis.call('TIME')
redis.call('SET', KEYS[1], string.format('%d%03d', time[1], math.floor(time[2] / 1000)), 'NX')
return redis.call('GET', KEYS[1])
