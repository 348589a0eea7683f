-- Who has blocked whom.
local Blocks = {}

function Blocks.is_blocking(account, other)
  return redis.call('ZSCORE', keys.relations, account .. '|block|' .. other) ~= false
end

function Blocks.either_way(account, other)
  return Blocks.is_blocking(account, other) or Blocks.is_blocking(other, account)
end
