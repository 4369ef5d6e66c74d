"""Into the Oddish: single attacks, and the playtest."""
