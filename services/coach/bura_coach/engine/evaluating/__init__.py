"""Putting figures on a view: by proof, by search and by match equity."""
