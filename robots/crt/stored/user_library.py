"""The user's stored descriptions."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from ..describe.description import Description, normalise_name
from ..describe.description_file import dumps_over, load
from ..describe.library import answers_to, descriptions, files, find_file, unknown
from ..describe.terminfo import source_entry, system_entry
from ..errors import CrtError
from ..links.host import system
from ..textfile import cause
from .files import descriptor_of, edit_lock, store, write_atomically
from .folders import terminals_folder


def listing(word: str = "") -> Iterator[str]:
    """A line for each terminal that has these words, or else part of a name; in order of title."""
    sound = {}
    for path, found in descriptions([terminals_folder()]):
        if found:
            sound[path] = found
        else:
            yield f"{path.stem:16}broken; run check on it{_own_mark(path)}"
    paths = [path for path, found in sound.items() if answers_to(found, word)]
    paths = paths or [path for path, found in sound.items() if _mentions(path, found, word)]
    for path in sorted(paths, key=lambda path: (not is_own(path), _title_order(sound[path]))):
        found = sound[path]
        yield f"{path.stem:15} {f'{found.rows}x{found.columns}':6} {found.title}{_own_mark(path)}"


def overview() -> str:
    """The bundled terminals' makers and the user's own terminals, for a screen of 24 rows."""
    makers = sorted({load(path).maker for path in files()}, key=str.lower)
    own = [path.stem for path in files([terminals_folder()]) if is_own(path)]
    lines = [f"Makers: {', '.join(makers)}.", "LIST MAKER shows a maker's terminals."]
    return "\n".join([*lines, f"Yours: {', '.join(own)}."] if own else lines)


def _mentions(path: Path, found: Description, word: str) -> bool:
    names = path.stem, found.title, found.maker, *found.aliases
    return any(normalise_name(word) in normalise_name(name) for name in names)


def _title_order(found: Description) -> str:
    """A key by which VT52 comes before VT100."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(6), found.title.lower())


def _own_mark(path: Path) -> str:
    return " (yours)" if is_own(path) else ""


def is_own(path: Path) -> bool:
    return path.parent == terminals_folder()


def stored_file(name: str) -> Path | None:
    return find_file(name, [terminals_folder()])


def imported(source: str, entry: str | None = None) -> Description:
    """A description from a source file, or else from the system's terminfo."""
    if os.path.lexists(source) or os.path.basename(source) != source or entry:
        return source_entry(Path(source), entry)
    found = system_entry(source) or system_entry(normalise_name(source))
    if found is None:
        raise CrtError(
            f"{unknown(source)}\nIt is no file and no terminfo entry; "
            "install ncurses-term for more entries."
        )
    return found


def write(path: Path, description: Description) -> str:
    """Write a description, with a backup of any file that it replaces. Returns a report."""
    report = write_text(path, dumps_over(path, description))
    if report and (hidden := _hidden_by(path, description)):
        report += f"\nIt hides the bundled {' and '.join(hidden)}; to undo that, delete the file."
    return report


def write_text(path: Path, text: str) -> str:
    """Write a file, with a backup of any file that it replaces. Returns a report."""
    if descriptor_of(path) is not None:
        store(path, text)
        return ""  # The file may be standard output, where a report would become part of it.
    backup = None
    if os.path.exists(path) and not os.path.isfile(path):
        store(path, text)  # A pipe can block, so the lock is not held for it.
    else:
        with edit_lock(required=is_own(path)):
            backup = _back_up(path, text.encode())
            store(path, text)
    return f"Saved {path}; the old one is {backup.name}." if backup else f"Saved {path}."


def _hidden_by(path: Path, description: Description) -> list[str]:
    """The bundled terminals that this file hides, by having one of their names."""
    if not is_own(path):
        return []
    names = (path.stem, description.name, *description.aliases)
    bundled = (find_file(name) for name in names if stored_file(name) == path)
    return sorted({file.stem for file in bundled if file})


def _back_up(path: Path, new: bytes) -> Path | None:
    """Copy a file that is about to change, and return the copy."""
    if not os.path.isfile(path):
        return None
    backup = path.with_name(path.name + ".bak")
    try:
        if (old := path.read_bytes()) == new:
            return None
        write_atomically(backup, old)
    except OSError as error:
        raise CrtError(
            f"cannot keep the old {path} as {backup.name}: {cause(error)}; nothing was changed"
        ) from None
    with contextlib.suppress(OSError):  # FAT keeps no permissions.
        shutil.copymode(path, backup)
    return backup


@edit_lock()
def save(description: Description) -> str:
    if system.is_reserved(description.name):
        raise CrtError(f"{description.name} is a device's name here; give the terminal another")
    path = terminals_folder() / f"{description.name}.toml"
    # Names that differ only in punctuation find the same file, so one would hide the other.
    other = stored_file(description.name)
    is_alike = other and normalise_name(other.stem) == normalise_name(path.stem)
    if other and is_alike and is_own(other) and other != path:
        raise CrtError(
            f"{description.name} counts as the same name as your {other.name}; "
            "give the terminal another, or delete that one"
        )
    return write(path, description)


def is_stored(description: Description) -> bool:
    path = stored_file(description.name)
    try:
        return path is not None and load(path) == description
    except CrtError:
        return False
