"""File names as they are typed at a prompt: the paths that one means, and its completion."""

import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

_QUOTES = ("'", '"')
_LONGEST_LIST = 200  # characters; a few rows, which a slow terminal draws quickly


class Completion(NamedTuple):
    """The result of Tab: the prompt's new text, and a line that lists the matches, if needed."""

    text: str
    matches: str = ""


def path_of(typed: str, *, capitals: bool) -> Path:
    """The path that a typed name means. `capitals` says that the keyboard has no lower case."""
    if len(typed) > 2 and typed[0] == typed[-1] in _QUOTES and not os.path.lexists(typed):
        typed = typed[1:-1]  # A file that is dropped on a window comes in quotes.
    path = Path(os.path.expanduser(typed))
    if not capitals:
        return path
    found = Path()
    for part in path.parts:
        found /= _in_real_case(found, part)
    return found


def expand(pattern: Path, *, capitals: bool) -> list[Path]:
    """The paths that a wildcard matches. A name that exists means only itself."""
    fold = str.lower if capitals else str
    found = [Path()]
    for part in pattern.parts:
        folders, found = found, []
        for folder in folders:
            if os.path.lexists(folder / part):
                found.append(folder / part)
                continue
            names = [name for name in _names_in(folder) if part[0] == "." or name[0] != "."]
            found += [folder / name for name in names if fnmatchcase(fold(name), fold(part))]
    return found


def _in_real_case(folder: Path, name: str) -> str:
    """The name as the folder has it. A new one is in lower case, as most names are."""
    if os.path.lexists(folder / name):
        return name
    same = [each for each in _names_in(folder) if each.lower() == name.lower()]
    return max(same, default=name.lower())  # Lower case sorts last.


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def complete(typed: str, *, capitals: bool) -> Completion:
    """Extend a name as far as its matches agree. Case is ignored if nothing matches otherwise."""
    typed = typed.lstrip()
    if typed.startswith(_QUOTES) and not os.path.lexists(typed):
        typed = typed[1:].removesuffix(typed[0])
    if typed in ("~", ".."):
        return Completion(typed + os.sep)
    start = os.path.basename(typed)
    before = typed.removesuffix(start)
    folder = path_of(before, capitals=capitals)
    names = [name for name in _names_in(folder) if start or not name.startswith(".")]
    matches = [name for name in names if name.startswith(start)]
    if capitals or not matches:
        matches = [name for name in names if name.lower().startswith(start.lower())]
    if not matches:
        return Completion(typed, "No name begins so.")
    shown = [name + os.sep if os.path.isdir(folder / name) else name for name in matches]
    if len(shown) == 1:
        return Completion(before + shown[0])
    compared = [name.lower() for name in matches] if capitals else matches
    shared = os.path.commonprefix(compared)  # noqa: RUF071 - part of a name is what is wanted
    return Completion(before + max(start, shared, key=len), listed(shown))


def listed(names: list[str]) -> str:
    """As many of the names as fit, and a count of the others."""
    line = ""
    for count, name in enumerate(names):
        if line and len(line) + len(name) > _LONGEST_LIST:
            return f"{line}and {len(names) - count} more"
        line += f'"{name}"  ' if " " in name else f"{name}  "
    return line.rstrip()
