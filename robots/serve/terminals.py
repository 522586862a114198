"""The terminal descriptions, and the controls built from them, that stations share."""

import contextlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..crt import CrtError, Description, Line
from ..crt.describe.description import normalise_name
from ..crt.describe.description_file import load
from ..crt.describe.library import files
from ..crt.draw.controls import Controls, Effort
from ..crt.pacer import controls_for, flow_for
from ..crt.stored.settings import find_terminal

_LONGEST_NAME = 64
# Emulators that report a name of their own, but are close enough to xterm.
_LIKE_XTERM = ("alacritty", "foot", "ghostty", "kitty", "konsole", "gnome", "rxvt", "st", "wezterm")
# What BBS programs report besides syncterm and ansi-*, by ENiGMA 1/2's core/client_term.js.
# The last two are names that door games test for; they are unchecked against those programs.
_LIKE_ANSI = ("pcansi", "qansi", "scoansi", "magiterm", "netrunner")
_STAND_INS = dict.fromkeys(_LIKE_XTERM, "xterm-256color") | dict.fromkeys(_LIKE_ANSI, "ansi")
_CACHE_SIZE = 24
# The planner's effort is limited, because saving the last few bytes would delay other stations.
_FOR_A_LINE = Effort(longest_tour=120, work_per_span=10)
_FOR_A_SLOW_CALLER = Effort(longest_tour=48, work_per_span=0)
_FOR_A_CALLER = Effort(direct=True)


class KnownTerminals:
    """The terminals that a caller may name: the bundled ones and the host's own.

    All are read beforehand, so that a name from the network never causes a file to be opened.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        found: list[Description] = []
        for path in files(folders):
            with contextlib.suppress(CrtError):  # CONFIG says what is wrong with it.
                found.append(load(path))
        # The host's own files are listed first and take precedence, so they are added last.
        found.reverse()
        self._by_name = {normalise_name(n): d for d in found for n in (d.title, *d.aliases)}
        self._by_name |= {normalise_name(description.name): description for description in found}
        self._by_name.pop("", None)
        self._stand_ins = {n: self._by_name.get(normalise_name(s)) for n, s in _STAND_INS.items()}
        self.names = sorted({description.name for description in found})

    def has(self, name: str) -> bool:
        return normalise_name(name) in self._by_name

    def find(self, name: str) -> Description | None:
        """The terminal of this name, or of its first parts: vt220-8bit is a vt220."""
        parts = name[:_LONGEST_NAME].lower().split("-")
        names = [normalise_name("".join(parts[:count])) for count in range(len(parts), 0, -1)]
        tables = self._by_name, self._stand_ins
        return next((table[each] for table in tables for each in names if each in table), None)


class ControlsCache:
    """A cache that lets stations with the same terminal and rate share one `Controls`.

    They then also share the sequences that it caches. The least recently used is dropped first.
    """

    def __init__(self) -> None:
        self._controls: dict[object, Controls] = {}
        self.find_terminal = cache(find_terminal)  # for the host's lines, never for a caller

    def forget_terminals(self) -> None:
        """Have lines that are opened from now on read their descriptions afresh."""
        self.find_terminal.cache_clear()

    def controls(
        self, description: Description, line: Line | None, *, utf8: bool, remote: bool
    ) -> Controls:
        rate = line and (line.baud, line.bits_per_character, flow_for(description, line))
        # The id cannot be reused, since the controls keep the description alive.
        key = id(description), rate, line and line.data_bits, utf8, remote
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
