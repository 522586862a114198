"""What the games' screens share. It knows no particular game."""
