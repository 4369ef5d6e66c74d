"""The tables, the step, the solver and the simulator. Nothing here knows a game."""
