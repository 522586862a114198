"""What the host has chosen for the visitors: the games, hints, a banner and refused initials."""

import re
from pathlib import Path
from typing import NamedTuple

from ..crt import CrtError, Frame
from ..crt.textfile import read_text
from ..games import catalog
from .dialogs import MOST_INITIALS
from .watched_file import WatchedFile

OTHER_INITIALS = "Please choose other initials."
_BANNER_BYTES, _BANNER_LINES, _BANNER_COLUMNS = 4 * 1024, 3, 76
_INITIALS_BYTES = 64 * 1024
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*m")  # as in text that was copied from a terminal


class HostOptions(NamedTuple):
    """The host's choices that apply to every visit."""

    games: tuple[str, ...] = catalog.NAMES
    allows_hints: bool = True
    banner_file: WatchedFile[list[str]] | None = None
    initials_file: WatchedFile[set[str]] | None = None

    def offers(self, game: str) -> bool:
        """Without --games, every name counts, even that of a game from a later release."""
        return game in self.games or self.games == catalog.NAMES

    def banner(self) -> list[str]:
        return self.banner_file.content if self.banner_file else []

    def refuses(self, initials: str) -> bool:
        return self.initials_file is not None and initials.upper() in self.initials_file.content


def read_banner(path: Path) -> list[str]:
    """The file's lines that have text, with single spaces between words. Raises CrtError."""
    banner = []
    for number, line in enumerate(read_text(path, _BANNER_BYTES, allow_pipe=False).split("\n"), 1):
        text = " ".join(_COLOUR_CODE.sub("", line).split())
        if (width := Frame.width_of(text)) > _BANNER_COLUMNS:
            raise CrtError(
                f"{path}, line {number}: it is {width} columns wide; "
                f"a banner may be {_BANNER_COLUMNS}"
            )
        if width:
            banner.append(text)
    if len(banner) > _BANNER_LINES:
        raise CrtError(f"{path} has {len(banner)} lines of text; a banner may have {_BANNER_LINES}")
    return banner


def read_initials(path: Path) -> set[str]:
    """The initials that a file lists, in capitals. `#` starts a comment. Raises CrtError."""
    listed = set()
    text = read_text(path, _INITIALS_BYTES, allow_pipe=False)
    for number, line in enumerate(text.split("\n"), 1):
        for word in re.findall(r'[^\s,;"]+', line.partition("#")[0]):
            if len(word) > MOST_INITIALS or not (word.isascii() and word.isalnum()):
                raise CrtError(
                    f"{path}, line {number}: nobody can type {word[:20]!r} as initials; "
                    f"list up to {MOST_INITIALS} ASCII letters or digits, or put # before a comment"
                )
            listed.add(word.upper())
    return listed
