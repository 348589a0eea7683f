"""The networks' weights, and the file that holds them."""
