"""The contract, named rules, options and the referee. Nothing here knows a game."""
