"""Scenes and their runner, and the menus, forms and pages that any program can use."""
