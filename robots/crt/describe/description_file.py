"""Reading and writing a description as a commented TOML file."""

import os
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import CrtError, prefixed_errors, suggest
from ..tomlfile import as_int, entries, format_of, read_toml, reread_toml
from .capabilities import KEYS, OUTPUT
from .description import Description
from .emulation import EMULATION
from .escapes import escape, unescape
from .params import MAX_STRING

FORMAT = 4  # Each format only adds keys to the one before. This one adds `untested` and `quirks`.
_CORRECTED_FORMAT = 4  # A copy in this format has the values that its user means it to have.

_HEADING = r"""# A terminal description for cpm-robots. Strings are in terminfo's notation: \E is
# escape, ^Z is control-Z. After editing, run: cpm-robots-config check FILE"""
_TOP_KEYS = ("name", "title", "maker", "aliases", "notes")
# These tables give each key the comment that is written beside it.
SCREEN = {
    "rows": "lines on the screen",
    "columns": "characters in a line",
    "fixed_width": "never use more columns, whatever size the system reports",
    "lower_case": "false shows everything in capitals",
    "auto_wrap": "the cursor goes on to the next row after the last column",
    "delayed_wrap": "but only when another character comes, as on a VT100",
    "clear_homes": "clear leaves the cursor at the top left",
    "attribute_cells": "cells that an attribute change takes; above 0, none is used",
    "move_in_attributes": "the cursor may move while an attribute is on",
    "emulator": "a program in a window, not a terminal on a line",
    "xon_xoff": "it sends XOFF when it needs time, and XON when it is ready",
    "character_rate": "the most characters a second that it can show; 0 is no limit",
    "region_scroll_delay": "more milliseconds for each row that is scrolled inside a region",
    "unprintable": "characters that must never be printed",
    "fill": "the character that fills a delay; with none, the line pauses",
    "colours": "how many output.colour can choose from: 8, 16 or 256",
    "graphics": "as terminfo's acsc: each VT100 line-drawing letter, then this terminal's",
}
EMULATION_FACTS = {
    "sources": "",
    "phosphor": "green, amber or white",
    "character_set": "ascii, which ignores bit 7, or latin-1, dec-mcs, cp437 or utf-8",
    "bbs": "a PC's colours and control pictures, ANSI music, and \\E[2J homes",
    "use_terminfo": "the system's terminfo entry of this name may add codes",
    "erases_in_colour": "an emulator fills erased cells with the background colour",
    "has_132_columns": "DECCOLM and DECSCPP choose 80 or 132 columns",
    "quirks": "what its firmware does at the edges, and its faults",
    "glyphs": "as screen.graphics, for glyphs that only other programs draw",
}
_EMULATION = EMULATION_FACTS | {name: effect.meaning for name, effect in EMULATION.items()}
_TABLES: dict[str, Mapping[str, object]] = {
    "screen": SCREEN,
    "output": OUTPUT,
    "delays": OUTPUT,
    "keys": KEYS,
    "emulation": _EMULATION,
}
_MAX_TEXT = MAX_STRING * 4  # An escape such as \033 takes four characters for one byte.
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def bundled_folder() -> Path:
    spec = find_spec("termcaps")
    if spec is None or spec.origin is None:
        raise CrtError("the bundled terminals are missing; install cpm-robots again")
    return Path(spec.origin).parent


def load(path: str | Path) -> Description:
    """The description in a file. A fault in it raises CrtError, naming the line or key."""
    path = Path(path)
    is_bundled = path.parent == bundled_folder() and path.is_file()  # and so is plain UTF-8
    data = reread_toml(path.read_text("utf-8")) if is_bundled else read_toml(path)
    with prefixed_errors(f"{path}: "):
        version = format_of(data, FORMAT)
        found = _from_data(data)
    if is_bundled or version >= _CORRECTED_FORMAT:
        return found
    from .corrections import corrected

    return corrected(found, version, _bundled)


def _bundled(name: str) -> Description | None:
    path = bundled_folder() / f"{name}.toml"
    return load(path) if path.is_file() else None


def _from_data(data: dict[str, Any]) -> Description:
    top = entries("", data, ["format", "untested", *_TOP_KEYS, *_TABLES], _advise)
    if "name" not in top:
        raise CrtError("name is missing: add one, such as name = 'myterm'")
    fields: dict[str, Any] = {
        key: _convert(key, top[key], tuple if key == "aliases" else str)
        for key in _TOP_KEYS
        if key in top
    }
    fields["untested"] = _convert("untested", top.get("untested", False), bool)
    tables = {
        table: entries(table, top.get(table, {}), list(known), _advise)
        for table, known in _TABLES.items()
    }
    for table, facts in (("screen", SCREEN), ("emulation", EMULATION_FACTS)):
        for key in [key for key in tables[table] if key in facts]:
            kind = type(getattr(Description, key))
            value = _convert(f"{table}.{key}", tables[table].pop(key), kind)
            fields[key] = value.lower() if key in ("phosphor", "character_set") else value
    delays = tables["delays"]
    mandatory = {key for key, value in delays.items() if str(value).rstrip().endswith("/")}
    for key in mandatory:
        delays[key] = delays[key].rstrip().removesuffix("/")
    return Description(
        **fields,
        mandatory_delays=frozenset(mandatory),
        output={
            key: _convert(f"output.{key}", value, bytes)
            for key, value in tables["output"].items()
            if value != ""
        },
        delays={k: _convert(f"delays.{k}", v, float) for k, v in delays.items()},
        keys=_string_lists("keys", tables["keys"]),
        emulation=_string_lists("emulation", tables["emulation"]),
    )


def _string_lists(name: str, table: dict[str, Any]) -> dict[str, tuple[bytes, ...]]:
    return {
        key: tuple(_convert(f"{name}.{key}", each, bytes) for each in _as_list(value))
        for key, value in table.items()
    }


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _advise(key: str, known: list[str]) -> str:
    """Advice for a key that is not among the `known` keys of its table."""
    ours = {cap: name for name, (cap, _, _) in OUTPUT.items()} | {c: n for n, c in KEYS.items()}
    if key and ours.get(key) in known:
        return f" That is terminfo's name; here it is {ours[key]}."
    for table, keys in _TABLES.items():
        if key in keys:
            return f" It belongs under [{table}]."
    return suggest(key, known)


def _convert(key: str, value: Any, kind: type) -> Any:
    """A TOML value as this type; a tuple holds text. Numbers and booleans may be quoted."""
    if kind is tuple:
        return tuple(_convert(key, each, str) for each in _as_list(value))
    text = str(value).strip().lower() if isinstance(value, str | int | float) else ""
    if kind is bool:
        if text not in _BOOLEANS:
            raise CrtError(f"{key}: must be true or false")
        return _BOOLEANS[text]
    if kind is int:
        return as_int(key, text)
    if kind is float:
        if not re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?(e-[0-9]+)?", text):
            raise CrtError(f"{key}: must be a number of milliseconds, such as 2 or 0.5")
        return float(text)
    if not isinstance(value, str):
        raise CrtError(f"{key}: must be text in single quotes")
    if len(value) > _MAX_TEXT:
        limit = _MAX_TEXT if kind is str else MAX_STRING
        raise CrtError(f"{key}: is over the limit of {limit} bytes")
    if kind is str:
        return value.strip()
    with prefixed_errors(f"{key}: "):
        return unescape(value)


def dumps(description: Description) -> str:
    """The text of a file from which `load` gives this description. Raises CrtError if none can."""
    text = _text(description)
    with prefixed_errors(f"{description.name} cannot be written as a file: "):
        if _from_data(reread_toml(text)) != description:
            raise CrtError("it would not read back the same")
    return text


def dumps_over(path: Path, description: Description) -> str:
    """As `dumps`, with the user's comments if the file at `path` describes the same terminal."""
    from ..tomlwriter import with_comments

    text = dumps(description)
    try:
        old = load(path) if os.path.isfile(path) else None
    except CrtError:
        old = None
    if old is None or old.name != description.name:
        return text
    return with_comments(text, path, ours=_text(old))


def _text(description: Description) -> str:
    from .corrections import is_correctable

    # The older format is written where it will do, so that the previous release can read it.
    needs_newest = (
        description.untested or description.quirks or is_correctable(description, _bundled)
    )
    lines = [_HEADING, f"format = {FORMAT if needs_newest else 3}"]
    top = {key: getattr(description, key) for key in (*_TOP_KEYS, "untested")}
    lines += [f"{key} = {_toml(value)}" for key, value in top.items() if value]
    screen = {key: getattr(description, key) for key in SCREEN}
    lines += _table("[screen]", screen, SCREEN)
    lines += _table("[output]", description.output, {k: v.meaning for k, v in OUTPUT.items()})
    delays = {
        key: f"{_toml(delay)}/" if key in description.mandatory_delays else delay
        for key, delay in description.delays.items()
    }
    header = "[delays]  # in milliseconds; one with / is needed even with flow control"
    lines += _table(header, delays, dict.fromkeys(OUTPUT, ""))
    lines += _table("[keys]  # what each key sends", description.keys, dict.fromkeys(KEYS, ""))
    facts = {key: getattr(description, key) for key in EMULATION_FACTS}
    stated = {key: value for key, value in facts.items() if value != getattr(Description, key)}
    emulation = {**stated, **description.emulation}
    lines += _table("[emulation]  # for --emulate: the look, and more codes", emulation, _EMULATION)
    return "\n".join(lines) + "\n"


def _table(header: str, values: Mapping[str, Any], comments: Mapping[str, str]) -> list[str]:
    lines = []
    for key, comment in comments.items():
        if key in values:
            entry = f"{key} = {_toml(values[key])}"
            lines.append(f"{entry:30}  # {comment}" if comment else entry)
    return ["", header, *lines] if lines else []


def _toml(value: Any) -> str:
    # Written here because TOML libraries emit neither comments nor single-quoted strings.
    if isinstance(value, tuple):
        items = [_toml(item) for item in value]
        rows = [", ".join(items[at : at + 8]) for at in range(0, len(items), 8)]
        return "[" + ",\n    ".join(rows) + "]"
    if isinstance(value, bytes):
        text = escape(value)
        if "'" in text and "''" not in text:
            return f"'''{text}'''"
        return _toml(text.replace("'", r"\047"))
    if isinstance(value, str):
        if "'" not in value:
            return f"'{value}'"
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return str(value).lower().removesuffix(".0")
