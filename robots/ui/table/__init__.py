"""What the board games share on a screen."""
