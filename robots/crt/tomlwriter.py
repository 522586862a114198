"""Writing TOML files, with the comments that the user wrote in the file that is replaced.

The comments are copied to newly written text. Editing the old document instead would part a table
from the comment above it, which tomlkit counts as the end of the table before.
Import this only when writing, since tomlkit is slow to import.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Item, Table, Whitespace

from .errors import CrtError
from .textfile import read_text
from .tomlfile import MAX_TOML_BYTES, comments_in, normalise_key, reread_toml

_Place = tuple[str, ...]  # the normalised keys that lead to an entry or a table


@dataclass
class _Comments:
    """The comments that belong to one entry, or to one table's header."""

    item: Item | None = None
    above: list[str] = field(default_factory=list)
    inside: list[str] = field(default_factory=list)  # an array of several lines
    beside: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)


def dumps(heading: str, data: dict[str, Any]) -> str:
    """TOML in ASCII, so that reading it cannot drop an invisible character from a name."""
    text = tomlkit.dumps(data)
    return f"{heading}\n" + "".join(c if c.isascii() else f"\\U{ord(c):08x}" for c in text)


def with_comments(text: str, path: Path, *, identity: str = "", ours: str = "") -> str:
    """`text`, with each comment of the file at `path` by the entry that it was written by.

    Those of an entry that is gone come last. Tables of one name are told apart by their key
    `identity`. Comments that are in `text` or in the TOML `ours` are not the user's.
    """
    if not os.path.isfile(path):
        return text
    try:
        old = tomlkit.parse(read_text(path, MAX_TOML_BYTES) + "\n\n")  # to end its last comments
    except TOMLKitError as error:
        raise CrtError(f"cannot keep the comments in {path}: {error}") from None
    found = _collect(old, identity, {*comments_in(text), *comments_in(ours)})
    new = tomlkit.parse(text)
    for place, parent, key, item in list(_walk(new, identity)):
        if key and (comments := found.pop(place, None)):
            if comments.inside and isinstance(comments.item, Array) and comments.item == item:
                item = parent[key] = comments.item
                comments.inside = []
            item.trivia.indent = _lines(comments.above + comments.inside + comments.beside[1:])
            if comments.beside:
                item.trivia.comment_ws = item.trivia.comment_ws or "  "
                item.trivia.comment = comments.beside[0]
            item.trivia.trail = "\n" + _lines(comments.below)
    rest = "".join(_lines(c.above + c.inside + c.beside + c.below) for c in found.values())
    result = new.as_string() + (f"\n{rest}" if rest else "")
    if len(result.encode()) > MAX_TOML_BYTES or reread_toml(result) != reread_toml(text):
        raise CrtError(f"{path} would not read back with its comments; nothing was changed")
    return result


def _lines(comments: list[str]) -> str:
    return "".join(f"{comment}\n" for comment in comments)


def _collect(document: Container, identity: str, ours: set[str]) -> dict[_Place, _Comments]:
    """The user's comments. A block of them goes with the next entry, unless it ends a paragraph."""

    def users(text: str) -> list[str]:
        return [comment for comment in comments_in(text) if comment not in ours]

    found: dict[_Place, _Comments] = defaultdict(_Comments)
    waiting: list[str] = []
    adjoining = None
    for place, _, _, item in _walk(document, identity):
        if isinstance(item, Comment):
            waiting += users(item.trivia.comment)
        elif isinstance(item, Whitespace):
            if adjoining:
                adjoining.below += waiting
                waiting = []
            adjoining = None
        else:
            adjoining = found[place]
            adjoining.item = item
            adjoining.above += waiting
            adjoining.inside += [] if isinstance(item, Table) else users(item.as_string())
            adjoining.beside += users(item.trivia.comment)
            waiting = []
    found[()].above = waiting
    return found


def _walk(
    parent: Container, identity: str, place: _Place = ()
) -> Iterator[tuple[_Place, Container, Any, Item]]:
    """Each header, entry, comment and blank line in order, with its place, parent and key."""
    for key, value in parent.body:
        for item in value.body if isinstance(value, AoT) else [value]:
            here = (*place, normalise_key(key.key)) if key else place
            if not isinstance(item, Table):
                yield here, parent, key, item
                continue
            if identity:
                here += tuple(str(item[name]) for name in item if normalise_key(name) == identity)
            if not item.is_super_table():  # which has no header of its own
                yield here, parent, key, item
            yield from _walk(item.value, identity, here)
