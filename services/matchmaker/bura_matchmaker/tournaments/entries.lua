-- The start of every tournament script. Its keys share the bookings' hash tag, so that pairing two entries
-- and booking their table is one step, as is counting a result and freeing its seats.
local tournament_keys = {
  plans = keys['tournament-plans'],
  counts = keys['tournament-counts'],
  lists = keys['tournament-lists'],
  entries = keys['tournament-entries'],
  roster = keys['tournament-roster'],
  ranks = keys['tournament-ranks'],
  waiting = keys['tournament-waiting'],
  in_play = keys['tournament-tables'],
  versions = keys['tournament-versions'],
}
local Plans, Entries = {}, {}

-- What `Plan.decode` takes, or false.
function Plans.shown(id)
  local stored = redis.call('HGET', tournament_keys.plans, id)
  return stored and {
    stored,
    now,
    db.count_starting_with(tournament_keys.ranks, id .. '|'),
    db.count_starting_with(tournament_keys.in_play, id .. '|'),
    tonumber(redis.call('HGET', tournament_keys.counts, id .. '|matches')) or 0,
  }
end

function Plans.accounts_in(id)
  local accounts = {}
  for index, member in ipairs(db.starting_with(tournament_keys.roster, id .. '|player|')) do
    accounts[index] = string.match(member, '|player|(.*)|')
  end
  return accounts
end

-- `member` is of any index that ends with an entry's number.
function Entries.stored(id, member)
  return redis.call('HGET', tournament_keys.entries, id .. '|' .. db.id_in(member))
end

-- `kind` is 'player' or 'code'.
function Entries.with(id, kind, name)
  local found = db.starting_with(tournament_keys.roster, id .. '|' .. kind .. '|' .. name .. '|')[1]
  return found and Entries.stored(id, found) or false
end

function Entries.count_before(id)
  return redis.call('ZLEXCOUNT', tournament_keys.ranks, '-', '(' .. id .. '|')
end

function Entries.place_of(id, entry)
  return entry.rank and redis.call('ZRANK', tournament_keys.ranks, entry.rank) - Entries.count_before(id) + 1 or 0
end

function Entries.takes_part(account)
  return db.count_starting_with(tournament_keys.lists, 'in-' .. account .. '|') > 0
    or db.count_starting_with(tournament_keys.lists, 'made-' .. account .. '|') > 0
end

function Entries.drop_unused_name(account)
  if not Entries.takes_part(account) then
    redis.call('HDEL', keys['entrant-names'], account)
  end
end
