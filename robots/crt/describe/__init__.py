"""Terminal descriptions: what one holds, how it is found, and its TOML and terminfo forms."""
