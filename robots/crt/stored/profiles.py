"""The stored profiles of cpm-robots-term: reading, saving, listing and removing them.

They have a file of their own, so that earlier releases can still read the settings.
It is private, since a mapped key can hold a password.
"""

import contextlib
import os
from pathlib import Path
from typing import Any, NamedTuple

from ..describe.description import NAME
from ..errors import CrtError, prefixed_errors
from ..links.host import system
from ..private import open_private
from ..textfile import is_loop
from ..tomlfile import as_table, entries, format_of, read_toml, reread_toml
from .files import edit_lock, store
from .folders import settings_file

FORMAT = 1
_HEADING = "# Written by cpm-robots-term."
_HOW_TO_SAVE = "'cpm-robots-term --save-profile NAME OPTIONS' stores one."


class Profile(NamedTuple):
    """Options of cpm-robots-term, as in `--baud=9600` and `--echo`, and the command to run."""

    options: list[str]
    command: list[str]

    @property
    def words(self) -> list[str]:
        return [*self.options, "--", *self.command] if self.command else self.options

    def __str__(self) -> str:
        return " ".join(map(system.quote, self.words))


def profiles_file() -> Path:
    return settings_file().with_name("profiles.toml")


def load() -> dict[str, Profile]:
    """The profiles, by their names in lower case."""
    path = profiles_file()
    if not os.path.exists(path) and not is_loop(path):
        return {}
    if os.path.isfile(path):
        with contextlib.suppress(OSError):  # Earlier releases let other users read it.
            os.close(open_private(str(path), os.O_RDONLY))
    data = read_toml(path)
    with prefixed_errors(f"{path}: "):
        return _from_data(data)


def _from_data(data: dict[str, Any]) -> dict[str, Profile]:
    format_of(data, FORMAT)
    tables = entries("", data, ["format", "profile"]).get("profile", {})
    profiles = {}
    for name, table in as_table("profile", tables).items():
        if _checked_name(name) in profiles:
            raise CrtError(f"profile.{name} is given twice; remove one")
        fields = entries(f"profile.{name}", table, ["options", "command"])
        for key, words in fields.items():
            is_text = isinstance(words, list) and all(isinstance(word, str) for word in words)
            if not is_text or "\0" in "".join(words):
                raise CrtError(f"profile.{name}.{key} must be a list of words, as in ['a', 'b']")
        profiles[name.lower()] = Profile(fields.get("options", []), fields.get("command", []))
    return profiles


def _checked_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise CrtError(
            f"a profile cannot be named '{name[:64]}'; use up to 64 ASCII letters, digits "
            "and + . _ -, as in rc2014"
        )
    return name.lower()


def _write(profiles: dict[str, Profile]) -> None:
    from .. import tomlwriter

    tables = {name: profile._asdict() for name, profile in profiles.items()}
    text = tomlwriter.dumps(_HEADING, {"format": FORMAT, "profile": tables})
    try:
        _from_data(reread_toml(text))
    except CrtError:
        raise CrtError(
            "nothing was saved, since it would not read back; "
            "the options and the folder must be UTF-8, and all profiles must fit in 256 KB"
        ) from None
    store(profiles_file(), tomlwriter.with_comments(text, profiles_file()), private=True)


def find(name: str) -> Profile:
    """The profile of this name. If there is none, the CrtError lists those that there are."""
    profiles = load()
    if name.lower() not in profiles:
        advice = f"the profiles are {', '.join(sorted(profiles))}" if profiles else _HOW_TO_SAVE
        raise CrtError(f"there is no profile '{name[:64]}'; {advice}")
    return profiles[name.lower()]


@edit_lock()
def save(name: str, profile: Profile) -> str:
    """Store a profile. Returns a report, which quotes any profile that it replaces."""
    name, profiles = _checked_name(name), load()
    old = profiles.get(name, profile)
    _write(profiles | {name: profile})
    replaced = "" if old == profile else f"Replaced the profile {name}, which was: {old}\n"
    return f"{replaced}Saved {name}: {profile}\nStart it with: cpm-robots-term --profile {name}"


@edit_lock()
def forget(name: str) -> str:
    """Remove a profile. Returns a report, which quotes it."""
    old = find(name)
    _write({key: profile for key, profile in load().items() if key != name.lower()})
    return f"Forgot the profile {name.lower()}, which was: {old}"


def listing() -> str:
    rows = [f"{name}: {profile}" for name, profile in sorted(load().items())]
    return "\n".join(rows) or f"No profile is saved; {_HOW_TO_SAVE}"
