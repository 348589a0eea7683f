-- Takes one step along the feed, unless its position has moved. Returns whether it did.
-- A new copy of the blocks is built beside the one in use, which serves until it is swapped for it.
local expected, position, step = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local next_copy = keys['blocks-next']

-- Returns whether that changed the copy.
local function set_block(copy, account, other, is_blocked)
  local own, theirs = account .. '|block|' .. other, other .. '|block-by|' .. account
  if is_blocked then
    return redis.call('ZADD', copy, 0, own, 0, theirs) > 0
  end
  return redis.call('ZREM', copy, own, theirs) > 0
end

db.always_write()
if (redis.call('HGET', keys.feed, 'position') or '') ~= expected then
  return false
end
if step.action == 'apply' then
  for _, block in ipairs(step.blocks) do
    if set_block(keys.blocks, unpack(block)) then
      Presence.notify(block[1])
      Presence.notify(block[2])
    end
  end
elseif step.action == 'begin' then
  redis.call('UNLINK', next_copy)
  if redis.call('HGET', keys.feed, 'store') ~= step.store_id then -- That copy says nothing of these players.
    redis.call('HDEL', keys.feed, 'rebuilt_at')
  end
elseif step.action == 'fill' then
  for _, block in ipairs(step.blocks) do
    set_block(next_copy, block[1], block[2], true)
  end
else -- 'swap'
  redis.call('UNLINK', keys.blocks)
  if redis.call('EXISTS', next_copy) == 1 then
    redis.call('RENAME', next_copy, keys.blocks)
  end
  redis.call('HSET', keys.feed, 'store', step.store_id, 'rebuilt_at', now)
end
for account, due in pairs(step.checks) do
  redis.call('ZADD', keys['account-checks'], due, account)
end
redis.call('HSET', keys.feed, 'position', position)
return true
