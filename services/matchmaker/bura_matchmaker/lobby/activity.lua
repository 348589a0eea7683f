-- Returns how many are waiting and playing, how many tables are live, any notice of maintenance, and how many are online.
return {
  db.count_starting_with(keys.waiting, 'public|'),
  tonumber(redis.call('HGET', keys.state, 'playing')) or 0,
  redis.call('ZCARD', keys.listed) - db.count_starting_with(keys.listed, 'test|'),
  redis.call('HGET', keys.state, 'maintenance'),
  redis.call('ZCARD', keys.online),
}
