"""The session and its menus. They are the only screens that know the catalog."""
