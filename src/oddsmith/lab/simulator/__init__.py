"""Fights played with seeded luck, for groups and for duels too large to solve."""
