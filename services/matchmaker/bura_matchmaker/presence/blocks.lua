-- Who has blocked whom, from the copy that feed/advance.lua keeps.
local Blocks = {}

-- False from when Redis is found empty until the copy has been made again.
function Blocks.are_known()
  return redis.call('HEXISTS', keys.feed, 'rebuilt_at') == 1
end

function Blocks.is_blocking(account, other)
  return redis.call('ZSCORE', keys.blocks, account .. '|block|' .. other) ~= false
end

function Blocks.either_way(account, other)
  return Blocks.is_blocking(account, other) or Blocks.is_blocking(other, account)
end
