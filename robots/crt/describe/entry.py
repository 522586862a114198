"""A description as the capabilities of a terminfo entry, and back again.

The standard capabilities are what curses needs. Whatever they do not give back exactly is added
as extended capabilities named cpm_*, whose values are text in the notation of a description file.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from .capabilities import ATTRIBUTES, KEYS, OUTPUT
from .description import COLOUR_COUNTS, Description
from .emulation import EMULATION
from .escapes import escape, unescape
from .params import split_delay

# This flag marks an entry that we exported, whose strings can be imported without checks. Its
# name has two letters so that termcap can hold it too.
EXPORT_FLAG = "RB"

# Our init becomes smcup, which curses sends when a program starts. Only `tput init` sends is2.
_STRINGS = {name: each.terminfo for name, each in OUTPUT.items() if each.terminfo}
_STRINGS["init"] = "smcup"
_KEYS = {name: capability for name, capability in KEYS.items() if capability}
_FLAGS = {
    "auto_wrap": "am", "delayed_wrap": "xenl", "move_in_attributes": "msgr", "xon_xoff": "xon",
}  # fmt: skip
# The fields of a Description that are plain values, and not its name or its tables.
_FACTS = [f.name for f in fields(Description) if isinstance(f.default, int | str | bytes | tuple)]
_MAX_PAIRS = 0x7FFF  # The older of ncurses' compiled forms has 16-bit numbers.


class StandardEntry(NamedTuple):
    """The standard terminfo capabilities that are exported for a description."""

    flags: list[str]
    numbers: dict[str, int]
    strings: dict[str, bytes]


def standard_entry(description: Description) -> StandardEntry:
    """The capabilities from which other programs can draw on this terminal."""
    flags = [flag for fact, flag in _FLAGS.items() if getattr(description, fact)]
    if b"~" in description.unprintable:
        flags.append("hz")
    if not description.fill:
        flags.append("npc")
    numbers = {"cols": description.columns, "lines": description.rows}
    if description.attribute_cells:
        numbers["xmc"] = description.attribute_cells
    if "colour" in description.output and not description.attribute_cells:
        numbers["colors"] = description.colours
        numbers["pairs"] = min(description.colours**2, _MAX_PAIRS)
    strings = {cap: _with_delay(description, name) for name, cap in _STRINGS.items()}
    if description.attribute_cells:  # curses misplaces text around magic cookies.
        strings |= {OUTPUT[name].terminfo: b"" for name in (*ATTRIBUTES, "plain")}
    strings |= {cap: description.keys[n][0] for n, cap in _KEYS.items() if description.keys.get(n)}
    strings |= _for_curses(description, strings)
    strings = {cap: string.replace(b"\0", b"\x80") for cap, string in strings.items() if string}
    return StandardEntry([*flags, EXPORT_FLAG], numbers, strings)


def _padding(description: Description, name: str) -> bytes:
    delay = description.delay_after(name)
    return bytes(delay) if delay.milliseconds else b""


def _with_delay(description: Description, name: str) -> bytes:
    return description.output.get(name, b"") + _padding(description, name)


def _for_curses(description: Description, strings: Mapping[str, bytes]) -> dict[str, bytes]:
    """The strings that terminfo(5) needs added or replaced. An empty one removes a string."""
    more = {"clear": _homing_clear(description, strings), "rev": strings["smso"]}
    more |= {f"rm{mode}": strings["sgr0"] for mode in ("so", "ul") if strings[f"sm{mode}"]}
    if strings["sitm"]:
        more["ritm"] = strings["sgr0"]
    if description.fill != b"\0":
        more["pad"] = description.fill
    if strings["smacs"]:
        more["acsc"] = description.graphics
    if strings["smir"]:
        more["ich1"] = b""  # A program would send it as well as smir, and insert twice.
        more["ip"] = strings["smir"].removeprefix(description.output["insert_on"])
    if description.ansi and strings.get("kcuu1") == b"\x1bOA":
        # curses knows only the arrow codes that the entry lists, so it must select that key mode.
        more["smkx"], more["rmkx"] = b"\x1b[?1h", b"\x1b[?1l"
    if description.ansi and description.emulator and strings["setab"]:
        more["op"] = b"\x1b[39;49m"
    return more


def _homing_clear(description: Description, strings: Mapping[str, bytes]) -> bytes:
    """A string that clears the screen and homes the cursor, as terminfo's clear must."""

    def address(row: int) -> bytes:
        place = description.template("address").expand(row, 0, fill=bytes)
        return place + _padding(description, "address")

    home = strings["home"] or address(0)
    if strings["clear"]:
        return strings["clear"] + (b"" if description.clear_homes else home)
    if strings["ed"]:
        return home + strings["ed"]
    if strings["ind"]:
        return address(description.rows - 1) + strings["ind"] * description.rows + home
    return b""  # curses then erases each row, or writes every cell.


def extensions(description: Description, title: str, entry: StandardEntry) -> dict[str, bytes]:
    """What must be added to a standard entry for `read_back` to give this description."""
    numbers = entry.numbers | dict.fromkeys(entry.flags, 1)
    implied = _facts(title, numbers, entry.strings)
    added = {
        f"cpm_{fact}": _encode(getattr(description, fact))
        for fact in _FACTS
        if getattr(description, fact) != implied.get(fact, getattr(Description, fact))
    }
    for name in OUTPUT:
        if (ours := _with_delay(description, name)) != _output(entry.strings).get(name, b""):
            added[f"cpm_{name}"] = _encode(ours)
    for name in KEYS:
        if (sent := description.keys.get(name, ())) != _keys(entry.strings).get(name, ()):
            added[f"cpm_key_{name}"] = _encode(sent)
    for name, codes in description.emulation.items():
        added[f"cpm_obeys_{name}"] = _encode(codes)
    return added


def _facts(title: str, numbers: Mapping[str, int], strings: Mapping[str, bytes]) -> dict[str, Any]:
    """The values of Description's fields that the standard capabilities imply."""
    return {fact: flag in numbers for fact, flag in _FLAGS.items()} | {
        "title": title,
        "rows": numbers.get("lines", Description.rows),
        "columns": numbers.get("cols", Description.columns),
        "attribute_cells": numbers.get("xmc", 0),
        "unprintable": b"~" if "hz" in numbers else b"",
        "fill": b"" if "npc" in numbers else strings.get("pad", b"\0")[:1],
        "colours": numbers.get("colors", COLOUR_COUNTS[0]),
        "graphics": strings.get("acsc", b""),
    }


def _output(strings: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name: strings[cap] for name, cap in _STRINGS.items() if cap in strings}


def _keys(strings: Mapping[str, bytes]) -> dict[str, tuple[bytes, ...]]:
    return {name: (strings[cap],) for name, cap in _KEYS.items() if cap in strings}


def _encode(value: object) -> bytes:
    """The text of a cpm_* capability. A tuple's items are separated by spaces."""
    if isinstance(value, tuple):
        return b" ".join(_encode(item).replace(b" ", rb"\040") for item in value)
    data = value if isinstance(value, bytes) else str(value).encode()
    # infocmp does not escape a backslash that follows a caret or a percent sign.
    return escape(data, {"^": r"\136", "%": r"\045"}).encode()


def _decode(text: bytes, kind: type) -> Any:
    if kind is tuple:
        return tuple(_decode(item, str) for item in text.split())
    data = unescape(text.decode("latin-1"))
    if kind is bool:
        return data == b"True"
    if kind is int:
        return int(data[:9]) if data.isdigit() else 0
    return data if kind is bytes else data.decode(errors="replace")


def read_back(
    name: str, title: str, numbers: Mapping[str, int], strings: Mapping[str, bytes]
) -> Description:
    """The description that an entry marked with EXPORT_FLAG was written from."""
    facts, output, keys = _facts(title, numbers, strings), _output(strings), _keys(strings)
    added = {cap[4:]: text for cap, text in strings.items() if cap.startswith("cpm_")}
    emulation = {}
    for key, text in added.items():
        if key in _FACTS:
            facts[key] = _decode(text, type(getattr(Description, key)))
        elif key in OUTPUT:
            output[key] = _decode(text, bytes)
        elif key.removeprefix("key_") in KEYS:
            keys[key.removeprefix("key_")] = tuple(_decode(t, bytes) for t in text.split())
        elif (effect := key.removeprefix("obeys_")) in EMULATION:
            emulation[effect] = tuple(_decode(t, bytes) for t in text.split())
    keys = {key: sent for key, sent in keys.items() if sent}
    return Description(name=name, **facts, **output_fields(output), keys=keys, emulation=emulation)


def output_fields(strings: Mapping[str, bytes]) -> dict[str, Any]:
    """A Description's output and delays, from strings that end in their delay as terminfo's do."""
    split = {name: split_delay(string) for name, string in strings.items() if string}
    delays = {name: delay for name, (_, delay) in split.items() if delay.milliseconds}
    return {
        "output": {name: string for name, (string, _) in split.items()},
        "delays": {name: delay.milliseconds for name, delay in delays.items()},
        "mandatory_delays": frozenset(name for name, delay in delays.items() if delay.mandatory),
    }
