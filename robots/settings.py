"""The user's folders, the choices that CONFIG saves, and atomic writes."""

import contextlib
import os
import select
import stat
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from .crt.describe.description import Description
from .crt.describe.library import find
from .crt.errors import CrtError
from .crt.links.host import system
from .crt.links.line import Line
from .crt.textfile import cause, is_loop
from .crt.tomlfile import as_table, entries, format_of, read_toml, reread_toml

FORMAT = 1
_MOST_LINKS = 40  # as many as Linux follows
_APP = "cpm-robots"
_LINE_KEYS = {"port": str, "baud": int, "framing": str, "flow": str, "terminal": str}


class Settings(NamedTuple):
    consoles: dict[str, str]  # the description chosen for each value of $TERM
    line: Line | None = None
    line_terminal: str = ""


def settings_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "settings.toml"


def terminals_folder() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "terminals"


def data_folder() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False)


def descriptor_of(path: Path) -> int | None:
    """The descriptor that a path such as /dev/stdout or /dev/fd/3 names, if it names one."""
    folders = {os.path.realpath(f"{top}/fd") for top in ("/dev", "/proc/self", "/proc/thread-self")}
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(path.parent)
        if folder in folders and path.name.isdecimal() and len(path.name) < 10:
            return int(path.name)
        if not os.path.islink(path):
            break
        path = Path(folder, os.readlink(path))
    return None


def _write_through(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file is whole: new, or on any failure as it was. Raises OSError.

    A descriptor, a device or a named pipe is written to, and never replaced.
    """
    if (descriptor := descriptor_of(path)) is not None:
        _write_through(descriptor, data)  # Opening it anew would lose the shell's >>.
        return
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:48]}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            if mode is not None:
                system.set_permissions(file.fileno(), stat.S_IMODE(mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        system.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def store(path: Path, text: str) -> None:
    """Write a file for the user. Raises CrtError, or BrokenPipeError if its reader has left."""
    try:
        write_atomically(path, text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        outcome = "; nothing was changed" if descriptor_of(path) is None else ""
        raise CrtError(f"cannot write {path}: {cause(error)}{outcome}") from None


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
    if str(format_of(data)) != str(FORMAT):
        raise CrtError(f"format must be {FORMAT}; a newer file needs a newer release")
    data = entries("", data, ["format", "console", "line"])
    consoles = as_table("console", data.get("console", {}))  # $TERM's case matters.
    if not all(isinstance(name, str) for name in consoles.values()):
        raise CrtError("each entry of [console] must be a terminal's name in quotes")
    if "line" not in data:
        return Settings(consoles)
    fields: dict[str, Any] = {}
    for key, value in entries("line", data["line"], list(_LINE_KEYS)).items():
        try:
            fields[key] = _LINE_KEYS[key](str(value).strip())
        except ValueError:
            raise CrtError(f"line.{key} must be a whole number") from None
    if not fields.get("port"):
        raise CrtError("line.port is missing")
    terminal = fields.pop("terminal", "")
    return Settings(consoles, Line(**fields), terminal)


def save(settings: Settings) -> None:
    import tomli_w

    data: dict[str, Any] = {"format": FORMAT, "console": settings.consoles}
    if settings.line:
        data["line"] = {**vars(settings.line), "terminal": settings.line_terminal}
    # Reading drops or changes some invisible characters, unless they are escaped.
    text = "# Written by cpm-robots-config.\n" + "".join(
        char if char.isascii() or char.isprintable() else f"\\U{ord(char):08x}"
        for char in tomli_w.dumps(data)
    )
    try:
        whole = _from_data(reread_toml(text)) == settings
    except CrtError:
        whole = False
    if not whole:
        raise CrtError(
            "nothing was saved, since it would not read back; "
            "give $TERM and the port in UTF-8, and the port without spaces around it"
        )
    store(settings_file(), text)


def find_terminal(name: str) -> Description:
    """A description by name or path: the user's own, a bundled one, or the system's."""
    return find(name, [terminals_folder()])


def console_terminal() -> Description:
    """The description for the terminal that started the program."""
    from .crt.links.console import describe_console

    chosen = load().consoles.get(os.environ.get("TERM", ""))
    return find_terminal(chosen) if chosen else describe_console([terminals_folder()])
