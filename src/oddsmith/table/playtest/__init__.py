"""What a saved fight holds for a playtest: its rolls, and its players' remarks."""
