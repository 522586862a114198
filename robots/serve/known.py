"""The terminals that a caller may name. They are all read at the start, and a name only selects."""

import contextlib

from ..crt import CrtError, Description
from ..crt.describe.description import normalise_name
from ..crt.describe.description_file import load
from ..crt.describe.library import files
from ..settings import terminals_folder

_LONGEST_NAME = 64
# Emulators that give a name of their own, and are close enough to this one.
_LIKE_XTERM = ("alacritty", "foot", "ghostty", "kitty", "konsole", "gnome", "rxvt", "st", "wezterm")
_XTERM = "xterm-256color"


class KnownTerminals:
    def __init__(self) -> None:
        found: list[Description] = []
        for path in files([terminals_folder()]):
            with contextlib.suppress(CrtError):  # CONFIG says what is wrong with it.
                found.append(load(path))
        # The host's own come first, and so are put in last.
        self._by_name = {
            normalise_name(n): d for d in reversed(found) for n in (d.title, *d.aliases)
        }
        self._by_name |= {
            normalise_name(description.name): description for description in reversed(found)
        }
        self._by_name.pop("", None)
        self.names = sorted({description.name for description in found})

    def has(self, name: str) -> bool:
        return normalise_name(name) in self._by_name

    def find(self, name: str) -> Description | None:
        """The terminal of this name, or of its first parts: vt220-8bit is a vt220."""
        parts = name[:_LONGEST_NAME].lower().split("-")
        for count in range(len(parts), 0, -1):
            if found := self._by_name.get(normalise_name("".join(parts[:count]))):
                return found
        return self._by_name.get(normalise_name(_XTERM)) if parts[0] in _LIKE_XTERM else None
