"""Finding puzzles in self-play, and checking them."""
