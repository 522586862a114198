"""The chase games on a screen."""
