-- A match is over: free its seats. If the queue paired it, each player named gets a strike for aborting
-- it, and from the third a wait that doubles. A match that was played takes a strike away.
local table_id, was_played, first_wait_ms = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3])
local FREE_STRIKES, MAX_DOUBLINGS = 2, 5

db.always_write()
local booking = Bookings.load(table_id)
if not booking then
  return
end
Bookings.release(booking)
if not booking.is_pairing then
  return
end
for index = 4, #ARGV do
  local over = redis.call('HINCRBY', keys.strikes, ARGV[index], 1) - FREE_STRIKES
  local wait_ms = over > 0 and first_wait_ms * 2 ^ math.min(over - 1, MAX_DOUBLINGS) or 0
  redis.call('ZADD', keys.waits, now + wait_ms, ARGV[index])
end
for _, player in ipairs(was_played and booking.players or {}) do
  if redis.call('HEXISTS', keys.strikes, player.id) == 1 and redis.call('HINCRBY', keys.strikes, player.id, -1) == 0 then
    redis.call('HDEL', keys.strikes, player.id)
  end
end
