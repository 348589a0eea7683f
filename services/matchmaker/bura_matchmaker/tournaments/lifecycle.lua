-- Listing a tournament, and closing it.
local function lists_of(of)
  local names = { 'all', of.maker == '' and 'host' or 'players', 'made-' .. of.maker }
  names[4] = of.public and 'public' or nil
  return names
end

local function add(new)
  Plans.save(new)
  Plans.raise_version(new)
  for _, list in ipairs(lists_of(new)) do
    redis.call('ZADD', tournament_keys.lists, 0, Plans.list_entry(list, new))
  end
  redis.call('ZADD', tournament_keys.due, new.starts / 1000, new.id)
end

local function tell_players(of)
  for _, member in ipairs(db.starting_with(tournament_keys.roster, of.id .. '|player|')) do
    local account = string.match(member, '|player|(.*)|')
    if of.outcome then
      redis.call('ZREM', tournament_keys.lists, Plans.list_entry('in-' .. account, of))
    end
    Presence.notify(account)
  end
end

local function remove_starting_with(set, prefix)
  redis.call('ZREMRANGEBYLEX', set, '[' .. prefix, '(' .. prefix .. '\255')
end

local function close(of, outcome, reason)
  of.outcome, of.reason = outcome, reason
  Plans.raise_version(of)
  for _, list in ipairs(lists_of(of)) do
    redis.call('ZREM', tournament_keys.lists, Plans.list_entry(list, of))
  end
  remove_starting_with(tournament_keys.in_play, of.id .. '|')
  tell_players(of)
  redis.call('ZADD', tournament_keys.due, 0, of.id)
end
