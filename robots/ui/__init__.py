"""The scene runner, the widgets and the theme. It knows no game."""
