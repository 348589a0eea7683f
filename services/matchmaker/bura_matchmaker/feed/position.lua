-- Returns how far the feed has been applied, and when the copy of the blocks was made, if there is one.
return redis.call('HMGET', keys.feed, 'position', 'rebuilt_at')
