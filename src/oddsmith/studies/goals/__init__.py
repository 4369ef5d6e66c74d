"""A designer's goals: read from a file, tested, and mended by changing options."""
