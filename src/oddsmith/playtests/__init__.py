"""The study and the report of each post, together."""
