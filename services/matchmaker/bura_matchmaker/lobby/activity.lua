-- Returns how many are waiting and playing, how many tables are live, and any notice of maintenance.
local tables = 0
for _, partition in ipairs(Bookings.partitions) do
  tables = tables + redis.call('ZCARD', partition.listed) - db.count_starting_with(partition.listed, 'test|')
end
return {
  db.count_starting_with(keys.waiting, 'public|'),
  tonumber(redis.call('HGET', keys.state, 'playing')) or 0,
  tables,
  redis.call('HGET', keys.state, 'maintenance'),
}
