"""The user's folders and files: saved lines, descriptions and profiles."""
