"""An emulator of any described terminal: parser -> state -> screen, and keys in the other way."""
