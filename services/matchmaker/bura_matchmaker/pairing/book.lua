-- Books a table for players who need no queue. Returns the booking, or nothing if the first of them
-- has too many tables.
local table_id, terms, players, most_tables = ARGV[1], ARGV[2], cjson.decode(ARGV[3]), ARGV[4]
redis.call('INCR', writes)
local booking = redis.call('HGET', bookings, table_id)
if not booking and #starting_with(seats, players[1].id .. '|') < tonumber(most_tables) then
  booking = book(table_id, terms, players)
end
return booking
