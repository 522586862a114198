"""What the two board games share."""
