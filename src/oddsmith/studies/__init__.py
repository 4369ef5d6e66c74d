"""Sweeps: many fights at once, of any game."""
