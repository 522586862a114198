"""Finding a description by name or by $TERM: in given folders, bundled, or in terminfo."""

import contextlib
import fnmatch
import io
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise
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
    return (folder / name for folder, name in _file_names(folders))


def _file_names(folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    """Each file's folder and name. Making a Path for each would slow start-up."""
    for folder in (*folders, bundled_folder()):
        if is_loop(folder):
            raise CrtError(f"cannot read {folder}: its symbolic links form a loop; remove it")
        with contextlib.suppress(OSError):  # The user's folder need not exist.
            for name in sorted(fnmatch.filter(os.listdir(folder), "*.toml")):
                yield folder, name


def find_file(name: str, folders: Sequence[Path] = ()) -> Path | None:
    """The file of the terminal with this name, alias or title."""
    wanted = normalise_name(name)
    names = list(_file_names(folders)) if wanted else []
    for folder, file in names:
        if normalise_name(file.rpartition(".")[0]) == wanted:
            return folder / file
    for folder, file in names:
        try:
            if _may_name(f"{folder}/{file}", wanted, is_bundled=folder not in folders):
                found = load(path := folder / file)
                if wanted in map(normalise_name, (found.name, found.title, *found.aliases)):
                    return find_file(path.stem, folders)
        except (OSError, CrtError):
            continue  # A broken file is reported when it is asked for by its own name.
    return None


def _may_name(path: str, wanted: str, *, is_bundled: bool) -> bool:
    """Whether a file mentions this name. Parsing every file to find out would slow start-up."""
    with open(path, "rb", buffering=0) as file:
        # TOML puts the top-level keys, which hold the names, before the first table.
        heading = file.read().partition(b"\n[screen]")[0].decode("latin-1")
    if wanted not in normalise_name(heading):
        return False
    # Bundled files have their names in single quotes, so part of a word need not count.
    return not is_bundled or wanted in map(normalise_name, heading.split("'"))


def descriptions(folders: Sequence[Path] = ()) -> Iterator[tuple[Path, Description | None]]:
    """Each file that no earlier one hides, with its description, or None if it is broken."""
    seen = set()
    for path in files(folders):
        if path.stem not in seen:
            seen.add(path.stem)
            try:
                yield path, load(path)
            except CrtError:
                yield path, None


def _words(text: str) -> list[str]:
    """The words and model numbers of a name: `LSI ADM-3A` has lsi, adm and 3a."""
    return re.findall(r"[a-z]+|[0-9]+[a-z]*", text.lower())


def _has_words(text: str, names: Sequence[str]) -> bool:
    """Whether each word of `text` is a word of some name, or two of its words run together."""
    known: set[str] = set()
    for words in map(_words, names):
        known.update(words, map("".join, pairwise(words)))
    return bool(_words(text)) and known.issuperset(_words(text))


def answers_to(description: Description, text: str) -> bool:
    """Whether `text` is made of words from this terminal's maker and names, in any order."""
    # An alias such as TVI-912/920 also names other models.
    aliases = [alias for alias in description.aliases if "/" not in alias]
    return _has_words(text, (description.name, description.title, description.maker, *aliases))


def _by_maker_and_model(name: str, folders: Sequence[Path]) -> Description | None:
    """The one terminal that has these words. Raises CrtError if they leave the choice open."""
    matches = [each for _, each in descriptions(folders) if each and answers_to(each, name)]
    if not matches:
        return None
    # A maker or a lone word is not enough, since the owner's model may not be among ours.
    if len(matches) == 1 and len(_words(name)) > 1 and not _has_words(name, [matches[0].maker]):
        return matches[0]
    rows = "".join(f"\n  {each.name:15} {each.title}" for each in matches)
    raise CrtError(f"{_shown(name)} does not say which terminal. Give one of these names:{rows}")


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
    advice = (
        "See 'cpm-robots-config list', install ncurses-term for more, "
        "or describe it with 'cpm-robots-config'."
    )
    try:
        if found := lookup(name, folders):
            return found
    except MissingToolError as error:
        advice = str(error)
    if found := _by_maker_and_model(name, folders):
        return found
    raise CrtError(f"{unknown(name, folders)}\n{advice}")


def _shown(name: str) -> str:
    return name if NAME.fullmatch(name) else repr(name[:64])


def unknown(name: str, folders: Sequence[Path] = ()) -> str:
    """The message for a name that no terminal has, with the nearest names."""
    stems = [path.stem for path in files(folders)]
    return f"unknown terminal {_shown(name)}.{suggest(name, stems)}"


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
