"""Corrections to the copies of bundled terminals that users stored before format 4.

A value that is still as a release wrote it gives way to the bundled file's. This is done as the
copy is read, so its file does not change.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import CrtError
from .description import Description
from .params import Delay

# Each corrected key, with the values that releases gave it. None stands for an absent key. The keys
# are in an order that keeps each step valid: a delay needs its string, and an attribute `plain`.
_OldValues = dict[str, tuple[Any, ...]]
_Bundled = Callable[[str], Description | None]


def _added(table: str, keys: str) -> _OldValues:
    return {f"{table}.{key}": (None,) for key in keys.split()}


_QUIRKS: _OldValues = {"quirks": ((),)}
_RATE: _OldValues = {"character_rate": (0,)}
_KAYPRO: _OldValues = _QUIRKS | {
    "notes": ("Run a terminal program that passes control codes to the screen unchanged.",),
    "unprintable": (b"",),
    "fill": (b"\0",),
    "output.scroll_up": (b"\n",),
    "delays.clear": (Delay(1, False), Delay(1, True)),
    **_added("delays", "erase_line erase_below scroll_up insert_line delete_line"),
}
_H19: _OldValues = {
    **_QUIRKS,
    **_RATE,
    "delays.insert_on": (Delay(1.5, True),),
    **_added("delays", "clear erase_line erase_below delete_character"),
}
_Z29: _OldValues = _RATE | {"delays.delete_character": (Delay(0.1, False),)}
_TVI912: _OldValues = {
    **_QUIRKS,
    **_RATE,
    "notes": ("Set full duplex.", "Set full duplex and conversation (not block) mode."),
    "delays.insert_line": (Delay(792, False),),
    "delays.delete_line": (Delay(792, False),),
    **_added("delays", "clear erase_line erase_below scroll_up insert_character delete_character"),
    **_added("emulation", "left_wrapping"),
}
_OSBORNE: _OldValues = _QUIRKS | {
    "output.insert_line": (b"\x1bE",),
    "delays.delete_character": (Delay(4, True),),
    "output.delete_character": (b"\x1bW",),
    "delays.left": (Delay(4, False),),
    **_added("output", "scroll_up"),
    **_added("delays", "clear erase_line scroll_up insert_line delete_line"),
    **_added("emulation", "insert_line delete_character"),
}
_ADM11: _OldValues = {
    "output.underline": (b"\x1bG8",),
    "output.blink": (b"\x1bG2",),
    "output.highlight": (b"\x1bG4",),
    "output.plain": (b"\x1bG0",),
    **_added("emulation", "highlight underline blink plain"),
}
_ADM31: _OldValues = {
    "output.underline": (b"\x1bG1",),
    "output.highlight": (b"\x1bG1",),
    "output.plain": (b"\x1bG0",),
    **_added("emulation", "highlight plain"),
}
_VT52: _OldValues = _QUIRKS | {"output.init": (b"\x1bG\x1b=",)}
_VT220: _OldValues = {"character_set": ("latin-1",)}
# By maker, and then by name.
CORRECTED: dict[str, dict[str, _OldValues]] = {
    "DEC": {"vt52": _VT52} | {f"vt{model}": _VT220 for model in (220, 320, 340, 420, 510, 520)},
    "Heath/Zenith": {"h19": _H19, "z29": _Z29},
    "Kaypro": {"kaypro": _KAYPRO},
    "Lear Siegler": {"adm11": _ADM11, "adm31": _ADM31},
    "Osborne": {"osborne": _OSBORNE, "osborne52": _OSBORNE},
    "TeleVideo": {"tvi912": _TVI912, "tvi920": _TVI912},
}
_BY_NAME = {name: old for models in CORRECTED.values() for name, old in models.items()}
# These tell a maker's terminals apart, in a copy that has its own name and title.
_DISTINCTIVE = ("output.clear", "output.highlight", "character_set")


def corrected(copy: Description, version: int, bundled: _Bundled) -> Description:
    """The description with its original's corrections. `bundled` gives a terminal by its name."""
    original = _original(copy, bundled)
    if original is None:
        return copy
    old_values = _BY_NAME.get(original.name, {})
    if version == 1:  # It had no such key, so the default was read.
        old_values = old_values | {"xon_xoff": (True,)}
    if _value(copy, "output.highlight") not in old_values.get("output.highlight", ()):
        # The user's own highlight needs the ending that was written with it.
        old_values = {key: old for key, old in old_values.items() if key != "output.plain"}
    for key, old in old_values.items():
        if _value(copy, key) in old:
            with suppress(CrtError):  # It does not fit the rest of the copy.
                copy = _with_value(copy, key, _value(original, key))
    return copy


def is_correctable(copy: Description, bundled: _Bundled) -> bool:
    """Whether, in an older format, some of its values would be taken for a release's."""
    original = _original(copy, bundled)
    return original is not None and original.name in _BY_NAME


def _original(copy: Description, bundled: _Bundled) -> Description | None:
    """The bundled terminal of its name, or else the corrected one that it is a copy of."""

    def with_its_address(name: str) -> Description | None:
        found = bundled(name)
        return found if found and found.output["address"] == copy.output["address"] else None

    def is_alike(found: Description) -> bool:
        old = _BY_NAME[found.name]
        return found.title == copy.title or all(
            _value(copy, key) in (_value(found, key), *old.get(key, ())) for key in _DISTINCTIVE
        )

    def likeness(found: Description) -> tuple[bool, int]:
        return found.title == copy.title, -len(found.output.items() ^ copy.output.items())

    candidates = filter(None, map(with_its_address, CORRECTED.get(copy.maker, ())))
    return with_its_address(copy.name) or max(
        filter(is_alike, candidates), key=likeness, default=None
    )


def _value(description: Description, key: str) -> Any:
    table, _, name = key.rpartition(".")
    if table == "delays" and name in description.delays:
        return description.delay_after(name)
    return getattr(description, table).get(name) if table else getattr(description, name)


def _with_value(description: Description, key: str, value: Any) -> Description:
    table, _, name = key.rpartition(".")
    if not table:
        changes = {name: value}
        if key == "fill" and not value:  # Without fill, a NUL that is to be sent is written \200.
            changes["output"] = {
                each: string.replace(b"\0", b"\x80") for each, string in description.output.items()
            }
        return replace(description, **changes)
    entries = dict(getattr(description, table))
    changes = {table: entries}
    if value is None:
        entries.pop(name, None)
    elif table == "delays":
        entries[name] = value.milliseconds
        others = description.mandatory_delays - {name}
        changes["mandatory_delays"] = others | {name} if value.mandatory else others
    else:
        entries[name] = value
    return replace(description, **changes)
