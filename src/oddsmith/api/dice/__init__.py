"""Rolling dice notation, and its odds."""
