"""Work that outlives a call: group commits, retention and webhooks."""
