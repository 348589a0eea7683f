-- Turns maintenance on with a notice, or off with none.
local state = KEYS[1]
redis.call('HINCRBY', state, 'writes', 1) -- See db.always_write.
redis.call(ARGV[1] and 'HSET' or 'HDEL', state, 'maintenance', unpack(ARGV))
