"""Finding a description by name: in given folders, bundled, or in the system's terminfo."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import CrtError, suggest
from ..textfile import is_loop
from .description import NAME, Description
from .description_file import load
from .names import bundled_folder as bundled_folder
from .names import squeeze as squeeze


def files(folders: Sequence[Path] = ()) -> Iterator[Path]:
    """Every description file, those in `folders` before the bundled ones."""
    for folder in (*folders, bundled_folder()):
        if is_loop(folder):
            raise CrtError(f"cannot read {folder}: its symbolic links form a loop; remove it")
        yield from sorted(folder.glob("*.toml"))


def find_file(name: str, folders: Sequence[Path] = ()) -> Path | None:
    """The file of the terminal with this name, alias or title."""
    wanted = squeeze(name)
    paths = list(files(folders)) if wanted else []
    for path in paths:
        if squeeze(path.stem) == wanted:
            return path
    for path in paths:
        # Parsing every file would slow start-up, so parse only those that mention the name.
        try:
            if _quotes(path.read_text("latin-1"), wanted):
                found = load(path)
                if wanted in map(squeeze, (found.name, found.title, *found.aliases)):
                    return find_file(path.stem, folders)
        except (OSError, CrtError):
            continue  # A broken file is reported when it is asked for by its own name.
    return None


def _quotes(text: str, wanted: str) -> bool:
    """Whether a squeezed name stands between quotes in the text. It may hold quotes itself."""
    if wanted not in squeeze(text):
        return False
    pieces = filter(None, map(squeeze, re.split("['\"]", text)))
    quoted = "'?".join(map(re.escape, wanted))
    return re.search(f"'{quoted}'", "'".join(pieces) + "'") is not None


def looks_like_file(name: str) -> bool:
    return os.path.basename(name) != name or name.lower().endswith(".toml")


def lookup(name: str, folders: Sequence[Path] = ()) -> Description | None:
    """The description of this name, from a file or else from terminfo."""
    if path := find_file(name, folders):
        return load(path)
    from .terminfo import system_entry

    for spelling in dict.fromkeys((name, name.lower(), squeeze(name))):
        if found := system_entry(spelling):
            return found
    return None


def find(name: str, folders: Sequence[Path] = ()) -> Description:
    """The description that a name or a path stands for. Raises CrtError if there is none."""
    if looks_like_file(name) and (os.path.exists(name) or not find_file(name, folders)):
        return load(name)
    if (os.path.isfile(name) or is_loop(name)) and not find_file(name, folders):
        return load(name)
    try:
        found = lookup(name, folders)
    except CrtError as error:
        from .terminfo import MissingToolError

        if isinstance(error, MissingToolError):
            raise CrtError(f"{unknown(name, folders)}\n{error}") from None
        raise
    if found is None:
        raise CrtError(
            f"{unknown(name, folders)}\nSee 'cpm-robots-config list', install ncurses-term "
            "for more, or describe it with 'cpm-robots-config'."
        )
    return found


def unknown(name: str, folders: Sequence[Path] = ()) -> str:
    shown = name if NAME.fullmatch(name) else repr(name[:64])
    return f"unknown terminal {shown}.{suggest(name, [path.stem for path in files(folders)])}"
