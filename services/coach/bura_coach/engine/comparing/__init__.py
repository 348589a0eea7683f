"""Why one move is better than another: the causes of the gap, and a sentence."""
