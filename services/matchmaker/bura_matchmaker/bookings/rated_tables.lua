-- A page of the coaches' feed. Returns the cursor's two parts, whether the feed has started over,
-- whether there is more, and each table's id with its booking, if it has one.
local change_id, seat, size = ARGV[1], ARGV[2], tonumber(ARGV[3])
local changes, tables = keys['rated-changes'], {}

local function add(table_id)
  table.insert(tables, { table_id, Bookings.stored(table_id) })
end

-- The cursor's own change is gone if it was trimmed, or if Redis lost it.
local since = change_id ~= '' and redis.call('XRANGE', changes, change_id, '+', 'COUNT', size + 1) or {}
local restarted = not since[1] or since[1][1] ~= change_id
if restarted then
  local last = redis.call('XREVRANGE', changes, '+', '-', 'COUNT', 1)[1]
  change_id, seat = last and last[1] or Bookings.note_rated_change(''), ''
end

if restarted or seat ~= '' then
  local seats = redis.call('ZRANGE', keys.seats, '(' .. seat, '+', 'BYLEX', 'LIMIT', 0, size)
  for _, entry in ipairs(seats) do
    add(db.id_in(entry))
  end
  return { change_id, seats[size] or '', restarted, true, tables }
end

for index = 2, #since do
  add(since[index][2][2])
end
return { since[#since][1], '', false, #since > size, tables }
