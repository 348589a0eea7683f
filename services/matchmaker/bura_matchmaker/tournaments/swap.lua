-- Compare-and-swap of a tournament and some of its entries, which also books or releases a table.
-- swap.py builds the change. Returns 'stored' and any booking, 'conflict', 'limit' and which, or a refusal.
local change = cjson.decode(ARGV[1])

db.always_write()
if now >= change.holds_until then
  return { 'conflict', '' }
end
for _, record in ipairs(change.expected) do
  local hash, field, old = unpack(record)
  if (redis.call('HGET', keys[hash], field) or '') ~= old then
    return { 'conflict', '' }
  end
end
for index, limit in ipairs(change.limits) do
  local set, prefix, most = unpack(limit)
  if db.count_starting_with(keys[set], prefix) >= most then
    return { 'limit', tostring(index - 1) }
  end
end
local refusal = change.unless_maintenance and Capacity.maintenance()
if change.booking then
  refusal = Capacity.refusal_for(change.booking.players, change.max_tables)
    or Capacity.spare('queue') == 0 and { 'full', '' }
    or Seating.book(change.booking)
end
if refusal then
  return refusal
end

local ended = change.ended_table_id and Bookings.load(change.ended_table_id)
if ended then
  Bookings.release(ended)
end
for _, write in ipairs(change.writes) do
  redis.call(write[1], keys[write[2]], unpack(write, 3))
end
for id, at_least in pairs(change.versions) do
  local last = tonumber(redis.call('HGET', tournament_keys.versions, id)) or 0
  redis.call('HSET', tournament_keys.versions, id, math.max(last + 1, at_least))
end
for _, account in ipairs(change.withdrawn) do
  Entries.drop_unused_name(account)
  Presence.notify(account)
end
-- The roster is read here, since players may have entered after the change was built.
for _, account in ipairs(change.tell_all and Plans.accounts_in(change.tell_all) or change.tell) do
  if change.unlisted then
    redis.call('ZREM', tournament_keys.lists, 'in-' .. account .. '|' .. change.unlisted)
  end
  Presence.notify(account)
end
return { 'stored', change.booking and Bookings.stored(change.booking.id) or '' }
