"""Which key makes which move in the chase games."""

_WAYS = ("nw", "n", "ne", "w", "stay", "e", "sw", "s", "se")
_CURSOR_KEYS = ("home", "up", "page_up", "left", "keypad_5", "right", "end", "down", "page_down")
_DIGITS = "789456123"
_WORDS = {
    "nw": "up-left", "n": "up", "ne": "up-right", "w": "left", "stay": "stand", "e": "right",
    "sw": "down-left", "s": "down", "se": "down-right",
    "fast": "fast teleport", "safe": "safe teleport",
}  # fmt: skip


def key_map(game: str) -> dict[str, str]:
    """Moves by lower-case key. A move's first key is the one that a hint names."""
    layouts: list[tuple[str, ...] | str] = (
        ["ykuh.lbjn"] if game == "bsd" else ["yuihjkbnm", _DIGITS]
    )
    layouts += [_CURSOR_KEYS, tuple(f"keypad_{digit}" for digit in _DIGITS)]
    keys = {key: way for layout in layouts for key, way in zip(layout, _WAYS, strict=True)}
    keys |= {" ": "stay", ".": "stay", "t": "teleport", "w": "wait", "f": "fast"}
    return keys | {"s": "sonic" if game == "cyleth" else "safe"}


def describe(move: str, keys: dict[str, str]) -> str:
    key = next((key for key, meaning in keys.items() if meaning == move), "space")
    return f"{_WORDS.get(move, move)} ({key})"
