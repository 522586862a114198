"""What is known about a terminal: every byte that is sent to it comes from here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..errors import CrtError, printable
from .params import MAX_DELAY_MS, Template
from .params import MAX_STRING as MAX_STRING

MAX_SIDE = 1000
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9+._-]{0,63}")

# Each capability: its name in terminfo, how many parameters it takes, what it does.
OUTPUT: dict[str, tuple[str, int, str]] = {
    "address": ("cup", 2, "go to row %p1, column %p2, both counted from 0"),
    "clear": ("clear", 0, "clear the screen"),
    "home": ("home", 0, "go to the top left corner"),
    "carriage_return": ("cr", 0, "go to the start of this row"),
    "up": ("cuu1", 0, "go up one row"),
    "down": ("cud1", 0, "go down one row"),
    "left": ("cub1", 0, "go left one column"),
    "right": ("cuf1", 0, "go right one column"),
    "up_by": ("cuu", 1, "go up %p1 rows"),
    "down_by": ("cud", 1, "go down %p1 rows"),
    "left_by": ("cub", 1, "go left %p1 columns"),
    "right_by": ("cuf", 1, "go right %p1 columns"),
    "to_row": ("vpa", 1, "go to row %p1 in this column"),
    "to_column": ("hpa", 1, "go to column %p1 in this row"),
    "erase_line": ("el", 0, "erase to the end of the row"),
    "cancel": ("", 0, "end a half-received sequence"),
    "init": ("is2", 0, "sent at the start and with every redraw"),
    "reset": ("rmcup", 0, "sent on leaving"),
    "highlight": ("smso", 0, "start highlighted text"),
    "bold": ("bold", 0, "start bold text"),
    "colour": ("setaf", 1, "start colour %p1, from 0 (black) to 7 (white)"),
    "plain": ("sgr0", 0, "end highlight, bold and colour"),
    "mouse_on": ("", 0, "start reporting clicks, as xterm does"),
    "mouse_off": ("", 0, "stop reporting clicks"),
}
ATTRIBUTES = ("highlight", "bold", "colour")
KEYS = {
    "up": "kcuu1", "down": "kcud1", "left": "kcub1", "right": "kcuf1",
    "home": "khome", "end": "kend", "page_up": "kpp", "page_down": "knp",
    **{f"keypad_{digit}": "" for digit in range(10)},
    "enter": "kent", "ignore": "",
}  # fmt: skip


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


@dataclass(frozen=True, kw_only=True)
class Description:
    """A terminal. Making one checks it, so every Description can be drawn on."""

    name: str
    title: str = ""
    maker: str = ""
    aliases: tuple[str, ...] = ()
    notes: str = ""
    rows: int = 24
    columns: int = 80
    lower_case: bool = True
    auto_wrap: bool = True
    delayed_wrap: bool = False
    clear_homes: bool = True
    attribute_cells: int = 0
    move_in_attributes: bool = True
    emulator: bool = False
    unprintable: bytes = b""
    fill: bytes = b"\0"
    output: Mapping[str, bytes] = field(default_factory=dict)
    delays: Mapping[str, float] = field(default_factory=dict)
    keys: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key in ("title", "maker", "notes"):
            object.__setattr__(self, key, _one_line(getattr(self, key)))
        object.__setattr__(self, "aliases", tuple(map(_one_line, self.aliases)))
        if not NAME.fullmatch(self.name):
            raise CrtError("name: use up to 64 letters, digits and + . _ -, as in vt100")
        for key, low in (("rows", 1), ("columns", 1), ("attribute_cells", 0)):
            if not low <= getattr(self, key) <= MAX_SIDE:
                raise CrtError(f"screen.{key}: must be from {low} to {MAX_SIDE}")
        if len(self.fill) != 1:
            raise CrtError("screen.fill: must be one character, usually '\\000' or '\\177'")
        self._check_output()
        self._check_keys()
        for name, delay in self.delays.items():
            if name not in self.output:
                raise CrtError(f"delays.{name}: there is no output.{name} to wait for")
            if not 0 <= delay <= MAX_DELAY_MS:
                raise CrtError(f"delays.{name}: must be from 0 to {MAX_DELAY_MS} milliseconds")

    def _check_output(self) -> None:
        if "address" not in self.output:
            raise CrtError("output.address is missing: the games need cursor addressing")
        for name, source in self.output.items():
            if name not in OUTPUT:
                raise CrtError(f"output.{name}: there is no such capability")
            if not 0 < len(source) <= MAX_STRING:
                raise CrtError(f"output.{name}: must be from 1 to {MAX_STRING} bytes long")
            try:
                template = self.template(name)
            except CrtError as error:
                raise CrtError(f"output.{name}: {error}") from None
            if OUTPUT[name][1] and template.expand(1, 2) == template.expand(2, 2):
                raise CrtError(f"output.{name}: does not use its parameter, %p1")
            if name == "address" and template.expand(2, 1) == template.expand(2, 2):
                raise CrtError("output.address: does not use the column, %p2")
            if name in ATTRIBUTES and "plain" not in self.output:
                raise CrtError(f"output.{name}: needs output.plain, to end it")
        if ("mouse_on" in self.output) != ("mouse_off" in self.output):
            raise CrtError("output.mouse_on and output.mouse_off: give both or neither")

    def _check_keys(self) -> None:
        owners: dict[bytes, str] = {}
        for name, sequences in self.keys.items():
            for sequence in sequences:
                if not 0 < len(sequence) <= MAX_STRING:
                    raise CrtError(f"keys.{name}: must be from 1 to {MAX_STRING} bytes long")
                if b"\x03" in sequence:
                    raise CrtError(f"keys.{name}: ^C cannot be used, since it always leaves")
                if owners.setdefault(sequence, name) != name:
                    raise CrtError(f"keys.{name}: keys.{owners[sequence]} sends the same")

    def template(self, capability: str) -> Template:
        return Template(self.output[capability], OUTPUT[capability][1])

    @property
    def ansi(self) -> bool:
        """Whether the terminal speaks in ECMA-48 control sequences."""
        return self.output["address"].startswith((b"\x1b[", b"\x9b"))
