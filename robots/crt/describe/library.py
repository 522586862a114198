"""Finding a description by name or by $TERM: in given folders, bundled, or in terminfo."""

import contextlib
import io
import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import CrtError, MissingToolError, suggest
from ..links.host import system
from ..textfile import is_loop
from .description import NAME, Description, normalise_name
from .description_file import bundled_folder, load

_FROM_BLESSED = (
    "cup", "clear", "home", "cr", "cuu1", "cud1", "cub1", "cuf1", "el", "smcup", "rmcup",
    "rev", "setaf", "sgr0", "kmous", "csr",
)  # fmt: skip


def files(folders: Sequence[Path] = ()) -> Iterator[Path]:
    """Every description file, those in `folders` before the bundled ones."""
    for folder in (*folders, bundled_folder()):
        if is_loop(folder):
            raise CrtError(f"cannot read {folder}: its symbolic links form a loop; remove it")
        yield from sorted(folder.glob("*.toml"))


def find_file(name: str, folders: Sequence[Path] = ()) -> Path | None:
    """The file of the terminal with this name, alias or title."""
    wanted = normalise_name(name)
    paths = list(files(folders)) if wanted else []
    for path in paths:
        if normalise_name(path.stem) == wanted:
            return path
    for path in paths:
        # Parsing every file would slow start-up, so parse only those that mention the name.
        try:
            if wanted in normalise_name(path.read_text("latin-1")):
                found = load(path)
                if wanted in map(normalise_name, (found.name, found.title, *found.aliases)):
                    return find_file(path.stem, folders)
        except (OSError, CrtError):
            continue  # A broken file is reported when it is asked for by its own name.
    return None


def lookup(name: str, folders: Sequence[Path] = ()) -> Description | None:
    """The description of this name, from a file or else from terminfo."""
    if path := find_file(name, folders):
        return load(path)
    from .terminfo import system_entry

    for spelling in dict.fromkeys((name, name.lower(), normalise_name(name))):
        if found := system_entry(spelling):
            return found
    return None


def is_file_name(name: str, folders: Sequence[Path] = ()) -> bool:
    """Whether `find` takes this as a path, and not as a terminal's name."""
    if os.path.basename(name) != name or name.lower().endswith(".toml"):
        return os.path.exists(name) or not find_file(name, folders)
    return (os.path.isfile(name) or is_loop(name)) and not find_file(name, folders)


def find(name: str, folders: Sequence[Path] = ()) -> Description:
    """The description that a name or a path stands for. Raises CrtError if there is none."""
    if is_file_name(name, folders):
        return load(name)
    try:
        if found := lookup(name, folders):
            return found
    except MissingToolError as error:
        raise CrtError(f"{unknown(name, folders)}\n{error}") from None
    raise CrtError(
        f"{unknown(name, folders)}\nSee 'cpm-robots-config list', install ncurses-term "
        "for more, or describe it with 'cpm-robots-config'."
    )


def unknown(name: str, folders: Sequence[Path] = ()) -> str:
    """The message for a name that no terminal has, with the nearest names."""
    shown = name if NAME.fullmatch(name) else repr(name[:64])
    return f"unknown terminal {shown}.{suggest(name, [path.stem for path in files(folders)])}"


def describe_console(folders: Sequence[Path] = ()) -> Description:
    """The description for $TERM: from a file, from terminfo, or else from blessed."""
    term = os.environ.get("TERM") or system.ASSUMED_TERM
    cure = "Name the terminal with --terminal; most emulators are xterm-256color."
    if not term:
        raise CrtError(f"TERM is not set. {cure}")
    with contextlib.suppress(MissingToolError):
        if found := lookup(term, folders):
            return found
    if found := _from_blessed(term):
        return found
    raise CrtError(f"{unknown(term, folders)}\n{cure}")


def _from_blessed(term: str) -> Description | None:
    import blessed

    from .importing import from_capabilities

    with warnings.catch_warnings(), contextlib.ExitStack() as restore:
        warnings.simplefilter("ignore")
        # NO_COLOR would empty blessed's cursor addressing too.
        if "NO_COLOR" in os.environ:
            restore.callback(os.environ.update, NO_COLOR=os.environ.pop("NO_COLOR"))
        entry = blessed.Terminal(kind=term, stream=io.StringIO(), force_styling=True)
    # blessed falls back to xterm for a terminal that it does not know.
    if entry.kind != term or not NAME.fullmatch(term):
        return None
    strings = {name: str(getattr(entry, name)).encode("latin-1") for name in _FROM_BLESSED}
    return from_capabilities(term, "", {"am": 1}, {n: s for n, s in strings.items() if s})
