"""The Description class, which supplies every control string that is sent to a terminal."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..errors import CrtError, prefixed_errors, printable
from ..limits import MAX_SIDE
from .capabilities import ATTRIBUTES, OUTPUT, PAIRS
from .emulation import CHARACTER_SETS, EMULATION, FAULTS, PHOSPHORS, QUIRKS
from .params import MAX_DELAY_MS, MAX_STRING, Delay, Template

COLOUR_COUNTS = (8, 16, 256)
RANGES = {
    "rows": (1, MAX_SIDE),
    "columns": (1, MAX_SIDE),
    "attribute_cells": (0, MAX_SIDE),
    "character_rate": (0, 400_000),
    "region_scroll_delay": (0, MAX_DELAY_MS),
}
MAX_EMULATED_CODES, MAX_EMULATED_STRING = 256, 64
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9+._-]{0,63}")
_NOT_IN_NAMES = bytes(code for code in range(128) if not (chr(code).isalnum() or chr(code) == "+"))
_CSI = (b"\x1b[", b"\x9b")

_compiled = lru_cache(512)(Template)


def normalise_name(name: str) -> str:
    """A terminal's name without case, spaces or dashes, so that `ADM 3A` matches `adm3a`."""
    # Not a regular expression, which is slow on the whole files that this is also given.
    return name.lower().encode("ascii", "ignore").translate(None, _NOT_IN_NAMES).decode()


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _check_length(key: str, string: bytes, limit: int) -> None:
    if not 0 < len(string) <= limit:
        raise CrtError(f"{key}: must be from 1 to {limit} bytes long")


def speaks_ansi(output: Mapping[str, bytes]) -> bool:
    """Whether these strings are ECMA-48 control sequences.

    The cursor address alone does not settle it: a TeleVideo 955 uses ECMA-48 only for that.
    """
    others = [output[name] for name in ("erase_line", "erase_below", "right") if name in output]
    return output["address"].startswith(_CSI) and (
        not others or any(lead in string for string in others for lead in _CSI)
    )


@dataclass(frozen=True, kw_only=True)
class Description:
    """The size, behaviour, control strings and keys of one model of terminal.

    The constructor raises CrtError for invalid values, so any instance is fit to draw with.
    docs/descriptions.md explains each field.
    """

    name: str
    title: str = ""
    maker: str = ""
    aliases: tuple[str, ...] = ()
    notes: str = ""
    untested: bool = False  # CONFIG stored it without reaching a terminal to test it on.
    rows: int = 24
    columns: int = 80
    fixed_width: bool = False
    lower_case: bool = True
    auto_wrap: bool = True
    delayed_wrap: bool = False
    clear_homes: bool = True
    attribute_cells: int = 0
    move_in_attributes: bool = True
    emulator: bool = False
    xon_xoff: bool = True
    character_rate: int = 0
    region_scroll_delay: int = 0
    unprintable: bytes = b""
    fill: bytes = b"\0"
    colours: int = 8
    graphics: bytes = b""
    output: Mapping[str, bytes] = field(default_factory=dict)
    delays: Mapping[str, float] = field(default_factory=dict)
    mandatory_delays: frozenset[str] = frozenset()
    keys: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)
    # The remaining fields are those of the [emulation] table.
    phosphor: str = ""
    character_set: str = ""
    bbs: bool = False
    sources: str = ""
    use_terminfo: bool = True
    erases_in_colour: bool = True
    has_132_columns: bool = False
    quirks: tuple[str, ...] = ()
    glyphs: bytes = b""
    emulation: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in ("title", "maker", "notes", "sources"):
            object.__setattr__(self, key, _one_line(getattr(self, key)))
        object.__setattr__(self, "aliases", tuple(map(_one_line, self.aliases)))
        mandatory = frozenset(self.mandatory_delays).intersection(self.delays)
        object.__setattr__(self, "mandatory_delays", mandatory)
        if not NAME.fullmatch(self.name):
            raise CrtError("name: use up to 64 letters, digits and + . _ -, as in vt100")
        for key, (low, high) in RANGES.items():
            if not low <= getattr(self, key) <= high:
                raise CrtError(f"screen.{key}: must be from {low} to {high}")
        if len(self.fill) > 1:
            raise CrtError("screen.fill: must be one character, usually '\\000', or '' for none")
        if self.colours not in COLOUR_COUNTS:
            raise CrtError("screen.colours: must be 8, 16 or 256")
        if len(self.graphics) % 2 or not re.fullmatch(rb"[ -~]*", self.graphics):
            raise CrtError("screen.graphics: must be pairs of printable characters, as in 'qqxx'")
        self._check_output()
        self._check_keys()
        self._check_emulation()
        for name, delay in self.delays.items():
            if name not in self.output:
                raise CrtError(f"delays.{name}: there is no output.{name} to wait for")
            if not 0 <= delay <= MAX_DELAY_MS:
                raise CrtError(f"delays.{name}: must be from 0 to {MAX_DELAY_MS} milliseconds")

    def _check_output(self) -> None:
        if "address" not in self.output:
            raise CrtError("output.address is missing: cursor addressing is needed")
        for name, source in self.output.items():
            if name not in OUTPUT:
                raise CrtError(f"output.{name}: there is no such capability")
            _check_length(f"output.{name}", source, MAX_STRING)
            if not self.fill and b"\0" in source:
                raise CrtError(f"output.{name}: with no fill character, write NUL as \\200")
            with prefixed_errors(f"output.{name}: "):
                template = self.template(name)
            if OUTPUT[name].parameters and template.expand(1, 2) == template.expand(2, 2):
                raise CrtError(f"output.{name}: does not use its parameter, %p1")
            if name == "address" and template.expand(2, 1) == template.expand(2, 2):
                raise CrtError("output.address: does not use the column, %p2")
            if name in ATTRIBUTES and "plain" not in self.output:
                raise CrtError(f"output.{name}: needs output.plain, to end it")
        for first, second in PAIRS:
            if (first in self.output) != (second in self.output):
                raise CrtError(f"output.{first} and output.{second}: give both or neither")

    def _check_keys(self) -> None:
        owners: dict[bytes, str] = {}
        for name, sequences in self.keys.items():
            for sequence in sequences:
                _check_length(f"keys.{name}", sequence, MAX_STRING)
                if b"\x03" in sequence:
                    raise CrtError(f"keys.{name}: ^C cannot be used, since it always leaves")
                if owners.setdefault(sequence, name) != name:
                    raise CrtError(f"keys.{name}: keys.{owners[sequence]} sends the same")

    def _check_emulation(self) -> None:
        for key, choices in (("phosphor", PHOSPHORS), ("character_set", CHARACTER_SETS)):
            if getattr(self, key) not in ("", *choices):
                raise CrtError(f"emulation.{key}: must be one of {', '.join(choices)}")
        if not set(self.quirks).issubset(QUIRKS):
            raise CrtError(f"emulation.quirks: each must be one of {', '.join(QUIRKS)}")
        if len(self.glyphs) % 2:
            raise CrtError("emulation.glyphs: must be pairs of characters, as in 'qqxx'")
        if sum(map(len, self.emulation.values())) > MAX_EMULATED_CODES:
            raise CrtError(f"emulation: is over the limit of {MAX_EMULATED_CODES} strings")
        for name, sources in self.emulation.items():
            if name not in EMULATION:
                raise CrtError(f"emulation.{name}: there is no such effect")
            for source in sources:
                _check_length(f"emulation.{name}", source, MAX_EMULATED_STRING)
                with prefixed_errors(f"emulation.{name}: "):
                    Template(source, EMULATION[name].parameters)

    def without_emulated_codes(self) -> "Description":
        """This terminal without its [emulation] table, except for its look and character set."""
        return replace(
            self, sources="", use_terminfo=True, erases_in_colour=True, has_132_columns=False,
            quirks=(), glyphs=b"", emulation={},
        )  # fmt: skip

    def without_faults(self) -> "Description":
        """This terminal as other programs take it to be, without the faults of its firmware."""
        return replace(self, quirks=tuple(each for each in self.quirks if each not in FAULTS))

    def template(self, capability: str) -> Template:
        return _compiled(self.output[capability], OUTPUT[capability].parameters)

    def delay_after(self, capability: str) -> Delay:
        return Delay(self.delays.get(capability, 0), capability in self.mandatory_delays)

    def usable_size(self, reported: tuple[int, int] | None) -> tuple[int, int] | None:
        """The size that the system reports, cut to this terminal's columns if they are fixed."""
        if reported and self.fixed_width:
            return reported[0], min(reported[1], self.columns)
        return reported

    def screen_size(self, reported: tuple[int, int] | None) -> tuple[int, int]:
        """The usable size, or this description's size where the system reports none."""
        return self.usable_size(reported) or (self.rows, self.columns)

    @property
    def default_flow(self) -> str:
        """The flow control of a line to this terminal, where none is stated."""
        return "xonxoff" if self.xon_xoff else "none"

    @property
    def waits_to_wrap(self) -> bool:
        """Whether the cursor is sure to stay in its row after printing in the last column."""
        return (self.ansi and self.delayed_wrap) or not self.auto_wrap

    @property
    def may_keep_pending_wrap(self) -> bool:
        """Whether a pending wrap might outlast a cursor motion, as it does on a VT100.

        Wrapping can often be switched on, so this is also true of one described as not wrapping.
        """
        return self.ansi or self.delayed_wrap or not self.auto_wrap

    @property
    def ansi(self) -> bool:
        """Whether the terminal uses ECMA-48 control sequences."""
        return speaks_ansi(self.output)
