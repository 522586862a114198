"""CONFIG: describes terminals and sets up the line."""
