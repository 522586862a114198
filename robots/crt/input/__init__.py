"""The one decoder: bytes from a terminal -> keys and events."""
