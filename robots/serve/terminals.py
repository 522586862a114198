"""The terminal descriptions, and the controls built from them, that stations share."""

import contextlib
import os
from functools import cache

from ..crt import CrtError, Description, Line
from ..crt.describe.description import normalise_name
from ..crt.describe.description_file import load
from ..crt.describe.library import files
from ..crt.draw.controls import Controls, Effort
from ..crt.driver import controls_for, flow_for
from ..settings import find_terminal, terminals_folder

_LONGEST_NAME = 64
# Emulators that give a name of their own, and are close enough to this one.
_LIKE_XTERM = ("alacritty", "foot", "ghostty", "kitty", "konsole", "gnome", "rxvt", "st", "wezterm")
_XTERM = "xterm-256color"
_CACHE_SIZE = 24
# Saving the last few bytes takes longer than the other stations can wait.
_FOR_A_LINE = Effort(longest_tour=120, work_per_span=10)
_FOR_A_SLOW_CALLER = Effort(longest_tour=48, work_per_span=0)
_FOR_A_CALLER = Effort(direct=True)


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


class ControlsCache:
    """The most recently used `Controls`. Sharing them also shares the sequences that they cache."""

    def __init__(self) -> None:
        self._controls: dict[object, Controls] = {}
        self.find_terminal = cache(find_terminal)  # for the host's lines, never for a caller

    def controls(
        self, description: Description, line: Line | None, *, utf8: bool, remote: bool
    ) -> Controls:
        rate = line and (line.baud, line.bits_per_character, flow_for(description, line))
        # The id cannot be reused, since the controls keep the description alive.
        key = id(description), rate, utf8, remote
        controls = self._controls.pop(key, None)
        if controls is None:
            colour = not os.environ.get("NO_COLOR")
            controls = controls_for(description, line, colour=colour, utf8=utf8)
            for_a_caller = _FOR_A_SLOW_CALLER if line else _FOR_A_CALLER
            controls.effort = for_a_caller if remote else _FOR_A_LINE
        self._controls[key] = controls
        if len(self._controls) > _CACHE_SIZE:
            del self._controls[next(iter(self._controls))]
        return controls
