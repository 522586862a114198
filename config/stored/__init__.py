"""The user's stored descriptions and choices, and exporting them."""
