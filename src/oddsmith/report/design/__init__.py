"""Answers for a designer: proposals for a fight, and goals for rules."""
