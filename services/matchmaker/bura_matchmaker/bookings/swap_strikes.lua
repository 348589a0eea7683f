-- Compare-and-swap of some accounts' strikes. With a table's id it also releases that booking, and only
-- the call that does so changes them. Returns 0 on a conflict.
local changes, table_id = cjson.decode(ARGV[1]), ARGV[2]
local booking = Bookings.load(table_id)
db.always_write()
if table_id ~= '' and not booking then
  return 1
end
for _, change in ipairs(changes) do
  if (redis.call('HGET', keys.strikes, change.account) or '') ~= change.old then
    return 0
  end
end
for _, change in ipairs(changes) do
  redis.call('HSET', keys.strikes, change.account, change.new)
  if change.wait_ms then
    redis.call('ZADD', keys.waits, now + change.wait_ms, change.account)
  end
end
if booking then
  Bookings.release(booking)
end
return 1
