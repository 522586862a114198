"""Corrections to descriptions of DEC's VT100 and of terminals like it.

terminfo's entries, and copies that users stored with earlier releases, lack facts that were
measured on the VT100's firmware. They are corrected where they are used, so no file need change.
"""

from dataclasses import replace

from .description import Description
from .params import MAX_STRING

CHARACTER_RATE = 960  # The firmware shows about 1,000 a second, whatever the line's rate.
FASTEST_BAUD = 19200

CAN = b"\x18"  # A VT100 or VT102 prints a checkerboard for it.
STRING_TERMINATOR = b"\x1b\\"  # It also ends a half-received sequence, and prints nothing.
# Line noise can leave an xterm with protected cells, which clearing skips. DECSCA ends protection,
# but a VT100 or VT102 prints its final q. So it is replaced by EPA (end of protected area) and by
# deleting every line, for which they print nothing.
_DECSCA, _DELETE_PROTECTED = b'\x1b[0"q', b"\x1bW\x1b[99M"
# These reset the scrolling region, origin mode and newline mode. They are in the init string of
# every VT100-like description that we have bundled or imported.
_USUAL_MARGINS = b"\x1b[r\x1b[?6l\x1b[20l"
USUAL_MODES = _USUAL_MARGINS + b"\x1b(B\x0f"
_INSERT_OFF = b"\x1b[4l"
# These end VT52 mode, printer controller mode, smooth scroll, left and right margins, and insert
# mode.
_MORE_MODES = (b"\x1b<", b"\x1b[4i", b"\x1b[?4l", b"\x1b[?69l", _INSERT_OFF)

# In milliseconds, beyond the time of each operation's own bytes at CHARACTER_RATE.
_MEASURED_DELAYS = {
    "clear": 40, "erase_below": 42, "erase_line": 2, "scroll_up": 6, "scroll_down": 6,
}  # fmt: skip
_REGION_SCROLL_DELAY = 10
# The longest that DEC's manual or terminfo gives. A longer delay is the user's own, and is kept.
_PUBLISHED_DELAYS = {"clear": 50, "erase_below": 50, "scroll_up": 31, "scroll_down": 31, "init": 9}
_OTHER_PUBLISHED_DELAYS = 5


def corrected(description: Description) -> Description:
    """The description with the VT100's corrections. Most other terminals are left unchanged."""
    if description.emulator or not description.ansi:
        return description
    output = dict(description.output)
    lacks_timing = _is_vt100(description) and not description.character_rate
    if not lacks_timing and output.get("cancel") != CAN:
        return description
    if output.get("cancel") == CAN:
        output["cancel"] = STRING_TERMINATOR
    if "init" in output:
        output["init"] = _corrected_init(output["init"])
    description = replace(description, output=output)
    return _with_measured_timing(description) if lacks_timing else description


def _corrected_init(init: bytes) -> bytes:
    missing = b"".join(mode for mode in _MORE_MODES if mode not in init)
    updated = init.replace(_DECSCA, _DELETE_PROTECTED)
    updated = updated.replace(_USUAL_MARGINS, missing + _USUAL_MARGINS, 1)
    return updated if 0 < len(updated) <= MAX_STRING else init


def _is_vt100(description: Description) -> bool:
    """Whether it is the VT100 itself, under any name: slow to clear, and unable to insert."""
    init = description.output.get("init", b"")
    inserts = "insert_line" in description.output or _INSERT_OFF in init
    slow = description.delays.get("clear", 0) >= _MEASURED_DELAYS["clear"]
    return description.name == "vt100" or (_USUAL_MARGINS in init and slow and not inserts)


def _with_measured_timing(description: Description) -> Description:
    measured = {name: ms for name, ms in _MEASURED_DELAYS.items() if name in description.output}
    users_own = {
        name: delay
        for name, delay in description.delays.items()
        if delay > _PUBLISHED_DELAYS.get(name, _OTHER_PUBLISHED_DELAYS)
        or name in description.mandatory_delays
    }
    return replace(
        description,
        character_rate=CHARACTER_RATE,
        region_scroll_delay=_REGION_SCROLL_DELAY,
        delays=measured | users_own,
    )
