-- Turns maintenance on or off, if asked to. Returns who is waiting and playing, and any notice.
if ARGV[1] then
  always_write()
  redis.call(ARGV[1] == 'on' and 'HSET' or 'HDEL', state, 'maintenance', unpack(ARGV, 2))
end
local tables = 0
for _, partition in ipairs(partitions) do
  tables = tables + redis.call('ZCARD', partition.listed) - count_starting_with(partition.listed, 'test|')
end
return {
  count_starting_with(waiting, 'public|'),
  tonumber(redis.call('HGET', state, 'playing')) or 0,
  tables,
  redis.call('HGET', state, 'maintenance'),
}
