"""Best play and the odds of a duel, worked out over the states that matter."""
