"""The choices that CONFIG saves: the lines, and the terminal of each console."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..describe.description import NAME, Description
from ..describe.library import describe_console, find
from ..errors import CrtError
from ..links.host import system
from ..links.line import Line
from ..textfile import is_loop
from ..tomlfile import as_int, as_table, entries, format_of, read_toml, reread_toml
from .files import store
from .folders import settings_file, terminals_folder

FORMAT = 2
ASSUMED_TERMINAL = "vt100"  # on a line for which none was chosen
_HEADING = "# Written by cpm-robots-config."
_LINE_KEYS = ["name", "port", "baud", "framing", "flow", "terminal"]
_COM_PORT = re.compile(r"COM\d+", re.IGNORECASE)
# CONFIG's dialogue gives these words other meanings where it asks for a line.
_RESERVED_NAMES = ("console", "here", "port", "emulator", "back", "none")


class SavedLine(NamedTuple):
    """A serial line in the settings, with the terminal that is on it and an optional name."""

    line: Line
    terminal: str = ""
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.line.port

    def is_named(self, name: str) -> bool:
        return bool(name) and name.lower() == self.name.lower()


class Settings(NamedTuple):
    """The contents of settings.toml: the terminal chosen for each console, and the saved lines."""

    consoles: dict[str, str]  # the description chosen for each value of $TERM
    lines: tuple[SavedLine, ...] = ()  # in the order of saving

    @property
    def line(self) -> Line | None:
        """The line that was saved last."""
        return self.lines[-1].line if self.lines else None

    def find_line(self, wanted: str) -> SavedLine | None:
        """The line with this name, or on this port by any of the device's names."""
        for saved in reversed(self.lines):
            if saved.line.port == wanted or saved.is_named(wanted):
                return saved
        return next((s for s in reversed(self.lines) if same_port(s.line.port, wanted)), None)

    def lines_of(self, terminal: str) -> list[SavedLine]:
        return [saved for saved in self.lines if saved.terminal == terminal]

    def with_line(self, new: SavedLine) -> "Settings":
        """With `new` last, in place of the line on its port, whose name it keeps if it has none."""
        old = self.find_line(new.line.port)
        if old and not new.name:
            new = new._replace(name=old.name)
        lines = (*(saved for saved in self.lines if saved is not old), new)
        check_names(lines)
        return self._replace(lines=lines)


def same_port(one: str, other: str) -> bool:
    return _device(one) == _device(other)


def is_relative(port: str) -> bool:
    """Whether the port is a path that depends on the present folder."""
    name = system.device_name(port)
    is_path = name and "://" not in name and not _COM_PORT.fullmatch(name.rstrip(":"))
    return bool(is_path) and not system.is_reserved(name) and not os.path.isabs(name)


def absolute_port(port: str) -> str:
    """The port with a relative path made absolute.

    A symbolic link is not resolved, since its name is often more stable than its target's.
    """
    return str(Path(port).absolute()) if is_relative(port) else port


def _device(port: str) -> str:
    name = system.device_name(port)
    if _COM_PORT.fullmatch(name):
        return name.upper()  # Resolving it would open it.
    return name if "://" in name or "\0" in name else os.path.realpath(name)


def check_names(lines: Sequence[SavedLine]) -> None:
    """Raises CrtError for a name that is invalid, reserved, a COM port's, or used by two lines."""
    owners: dict[str, SavedLine] = {}
    for saved in filter(lambda saved: saved.name, lines):
        name = saved.name.lower()
        if not NAME.fullmatch(name) or name in _RESERVED_NAMES or _COM_PORT.fullmatch(name):
            raise CrtError(
                f"a line cannot be named {name[:64]}; use up to 64 ASCII letters, digits "
                "and + . _ -, as in den"
            )
        if (owner := owners.setdefault(name, saved)) is not saved:
            raise CrtError(
                f"{name} already names the line on {owner.line.port}; "
                "choose another name, or forget that line"
            )


def load() -> Settings:
    path = settings_file()
    if not os.path.exists(path) and not is_loop(path):
        return Settings({})
    data = read_toml(path)
    try:
        return _from_data(data)
    except CrtError as error:
        raise CrtError(
            f"{path}: {error}\nCorrect the file, or delete it to start afresh."
        ) from None


def _from_data(data: dict[str, Any]) -> Settings:
    version = format_of(data, FORMAT)
    data = entries("", data, ["format", "console", "line"])
    if version > 1 and len(data) == 1:
        raise CrtError("it has neither [console] nor [[line]], so it seems to be cut short")
    consoles = as_table("console", data.get("console", {}))  # Its keys are $TERM, so case matters.
    if not all(isinstance(name, str) for name in consoles.values()):
        raise CrtError("each entry of [console] must be a terminal's name in quotes")
    tables = data.get("line", [])
    lines = [_saved_line(table) for table in (tables if isinstance(tables, list) else [tables])]
    check_names(lines)
    if version == 1:  # Format 1 stored xonxoff by default, even for a terminal that has none.
        lines = [_with_default_flow(saved) for saved in lines]
    return Settings(consoles, tuple(lines))


def _saved_line(table: Any) -> SavedLine:
    fields: dict[str, Any] = {}
    for key, value in entries("line", table, _LINE_KEYS).items():
        fields[key] = as_int("line.baud", value) if key == "baud" else str(value).strip()
    if not fields.get("port"):
        raise CrtError("line.port is missing")
    terminal, name = fields.pop("terminal", ""), fields.pop("name", "")
    saved = SavedLine(Line(**fields), terminal, name)
    return saved if "flow" in fields else _with_default_flow(saved)


def _with_default_flow(saved: SavedLine) -> SavedLine:
    if saved.terminal and saved.line.flow == "xonxoff":
        with contextlib.suppress(CrtError):  # A broken description is reported when it is used.
            flow = find_terminal(saved.terminal).default_flow
            return saved._replace(line=replace(saved.line, flow=flow))
    return saved


def save(settings: Settings) -> None:
    """Replace the settings. Hold `edit_lock` from the `load` on which they are based."""
    from .. import tomlwriter

    data: dict[str, Any] = {"format": FORMAT, "console": settings.consoles}
    for saved in settings.lines:
        name = {"name": saved.name} if saved.name else {}
        data.setdefault("line", []).append({**name, **vars(saved.line), "terminal": saved.terminal})
    text = tomlwriter.dumps(_HEADING, data)
    try:
        reads_back = _from_data(reread_toml(text)) == settings
    except CrtError:
        reads_back = False
    if not reads_back:
        raise CrtError(
            "nothing was saved, since it would not read back; "
            "give $TERM and the port in UTF-8, and the port without spaces around it"
        )
    store(settings_file(), tomlwriter.with_comments(text, settings_file(), identity="port"))


def find_terminal(name: str) -> Description:
    """A description by name or path: the user's own, a bundled one, or the system's."""
    return find(name, [terminals_folder()])


def console_terminal() -> Description:
    """The description for the terminal that started the program."""
    chosen = load().consoles.get(os.environ.get("TERM", ""))
    return find_terminal(chosen) if chosen else describe_console([terminals_folder()])
