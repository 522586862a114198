"""Terminal descriptions: their file, their strings, terminfo, and the library of them."""
