-- Returns a few tickets of each pool that could be paired now. It reads a bounded number, however many
-- are waiting.
local most, TICKETS_PER_POOL = tonumber(ARGV[1]), 10
local found, from = {}, '[public|'
for _ = 1, most do
  local first = redis.call('ZRANGE', keys.waiting, from, '(public|\255', 'BYLEX', 'LIMIT', 0, 1)[1]
  if not first or #found >= 2 * most then
    break
  end
  local pool = string.match(first, '^(.*|)%d+|%d+|[^|]*$')
  for _, entry in ipairs(db.starting_with(keys.waiting, pool, 'LIMIT', 0, TICKETS_PER_POOL)) do
    local stored = redis.call('HGET', keys.tickets, db.id_in(entry))
    if stored and Tickets.is_available(cjson.decode(stored)) then
      table.insert(found, stored)
    end
  end
  from = '(' .. pool .. '\255'
end
return found
