"""The interactive part of CONFIG: its questions, its commands, and the screens that show them."""
