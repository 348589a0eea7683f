"""The players service: all that outlasts a match, in SQL."""
