"""A fight's values as JSON, and back."""
