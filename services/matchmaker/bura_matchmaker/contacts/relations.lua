-- Reads or changes whom an account follows and blocks. Each relation has an entry for each end.
local action, account, other, chosen = unpack(ARGV)
local MAX_CONTACTS, KINDS = 1000, { 'follow', 'block' }

local function entries(from, kind, to)
  return from .. '|' .. kind .. '|' .. to, to .. '|' .. kind .. '-by|' .. from
end

local function contact(id)
  local is_following = redis.call('ZSCORE', keys.relations, (entries(account, 'follow', id)))
  local kind = Blocks.is_blocking(account, id) and 'block' or is_following and 'follow' or ''
  return { id, kind, Presence.is_online(id) and not Blocks.either_way(account, id) and 1 or 0 }
end

if action == 'list' then
  local found = {}
  for _, kind in ipairs(KINDS) do
    for _, entry in ipairs(db.starting_with(keys.relations, account .. '|' .. kind .. '|')) do
      table.insert(found, contact(db.id_in(entry)))
    end
  end
  return found
elseif action == 'delete' then -- Returns how many it deleted. There may be more.
  local some = db.starting_with(keys.relations, account .. '|', 'LIMIT', 0, MAX_CONTACTS)
  for _, entry in ipairs(some) do
    local kind, by = string.match(entry, '|(%a+)(%-?)')
    redis.call('ZREM', keys.relations, entries(by == '' and account or db.id_in(entry), kind, by == '' and db.id_in(entry) or account))
  end
  return #some
elseif action == 'set' then
  db.always_write()
  local count = db.count_starting_with(keys.relations, account .. '|follow|') + db.count_starting_with(keys.relations, account .. '|block|')
  if chosen ~= '' and contact(other)[2] == '' and count >= MAX_CONTACTS then
    return nil
  end
  for _, kind in ipairs(KINDS) do
    redis.call('ZREM', keys.relations, entries(account, kind, other))
  end
  if chosen ~= '' then
    local own, theirs = entries(account, chosen, other)
    redis.call('ZADD', keys.relations, 0, own, 0, theirs)
  end
  Presence.notify(account)
  Presence.notify(other)
end
return contact(other)
