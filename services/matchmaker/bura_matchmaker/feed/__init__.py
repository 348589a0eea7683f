"""What live play keeps from the feed: a copy of the blocks, and the accounts to check."""
