"""Making a description from terminfo's capabilities, without those that are unreliable."""

import re
from collections.abc import Mapping

from ..errors import CrtError, prefixed_errors
from . import vt100
from .capabilities import ATTRIBUTES, DIRECT_COLOURS, KEYS, OUTPUT, PAIRS, has_standard_syntax
from .description import COLOUR_COUNTS, Description, speaks_ansi
from .entry import EXPORT_FLAG, output_fields, read_back
from .params import DELAY, MAX_DELAY_MS, MAX_STRING, Delay, Template, split_delay

_MOVING_ROWS = (
    "scroll_up", "scroll_down", "scroll_up_by", "scroll_down_by", "region",
    "insert_line", "insert_lines", "delete_line", "delete_lines",
)  # fmt: skip
_INSERTING = ("insert_character", "insert_characters", "insert_on")
_DELETING = ("delete_character", "delete_characters")
# A delay marked with * is per line affected, and these capabilities may affect every line.
_WHOLE_SCREEN = ("clear", "erase_below", *_MOVING_ROWS)
_SET_UP = ("is1", "is2", "is3")
_AS_IN_XTERM = {
    "italic": ("sitm", b"\x1b[3m"),
    "strike": ("smxx", b"\x1b[9m"),
    "cursor_shape": ("Ss", b"\x1b[%p1%d q"),
}


def from_capabilities(
    name: str, title: str, numbers: Mapping[str, int], strings: Mapping[str, bytes]
) -> Description:
    """A description from terminfo's capabilities. A flag is a number, present when set."""
    if not strings.get("cup"):
        raise CrtError(f"{name} has no cursor addressing, which is needed; pick another")
    if EXPORT_FLAG in numbers:
        with prefixed_errors(f"terminfo's {name} cannot be used: "):
            return read_back(name, title, numbers, strings)
    if "hc" in numbers or ("os" in numbers and "eo" not in numbers):
        raise CrtError(f"{name} overstrikes, so a robot could not be rubbed out; pick another")
    emulator = bool(re.search(rb"\?(1049|1047|47)h", strings.get("smcup", b""))) or (
        numbers.get("colors", 0) > 8 or "AX" in numbers
    )
    rows = numbers.get("lines") or 24
    with prefixed_errors(f"terminfo's {name} cannot be used: output.address: "):
        Template(strings["cup"], 2)
    output = {}
    for capability, source in _output(numbers, strings, emulator).items():
        source = _scale_delays(source, rows if capability in _WHOLE_SCREEN else 1)
        too_slow = any(float(delay[1]) > MAX_DELAY_MS for delay in DELAY.finditer(source))
        if too_slow and capability in ("erase_below", *_MOVING_ROWS):
            continue
        if split_delay(source)[0]:  # A string that is only a delay does nothing.
            output[capability] = source
    for pair in PAIRS:
        if not all(each in output for each in pair):
            _drop(output, *pair)
    with prefixed_errors(f"terminfo's {name} cannot be used: "):
        imported = Description(
            name=name,
            title=title,
            rows=rows,
            columns=numbers.get("cols") or 80,
            auto_wrap="am" in numbers,
            delayed_wrap="xenl" in numbers,
            attribute_cells=numbers.get("xmc", 0),
            move_in_attributes="msgr" in numbers,
            emulator=emulator,
            xon_xoff=emulator or _is_like_vt100(strings) or "xon" in numbers or "nxon" in numbers,
            unprintable=b"~" if "hz" in numbers or strings["cup"].startswith(b"~") else b"",
            fill=b"" if "npc" in numbers else bytes([(strings.get("pad") or b"\0")[0] & 127]),
            colours=_colours(numbers) if "colour" in output else COLOUR_COUNTS[0],
            graphics=_graphics(strings) if "graphics_on" in output else b"",
            **output_fields(output),
            keys=_keys(strings, speaks_ansi(output)),
        )
    return vt100.corrected(imported)


def _is_like_vt100(strings: Mapping[str, bytes]) -> bool:
    """Whether the scrolling region is set as on a VT100, with DECSTBM."""
    return bool(re.match(rb"\x1b\[%i%p1%(0[23])?d;%p2%(0[23])?dr", strings.get("csr", b"")))


def _scale_delays(source: bytes, lines: int) -> bytes:
    def scaled(delay: re.Match[bytes]) -> bytes:
        milliseconds = float(delay[1]) * (lines if b"*" in delay[2] else 1)
        return bytes(Delay(min(milliseconds, 1e9), b"/" in delay[2]))

    return DELAY.sub(scaled, source)


def _output(
    numbers: Mapping[str, int], strings: Mapping[str, bytes], emulator: bool
) -> dict[str, bytes]:
    def joined(*names: str) -> bytes:
        return b"".join(strings.get(name, b"") for name in names)

    output = {
        name: strings[cap]
        for name, (cap, parameters, _) in OUTPUT.items()
        if cap in strings and (name == "address" or _is_usable(strings[cap], parameters))
    }
    _drop(output, "italic")  # Only a window is given it, below: on a line it would cost time.
    if "clear" not in output and "ed" in strings:
        output["clear"] = Template(strings["cup"], 2).expand(0, 0) + strings["ed"]
    if strings.get("nel") == output.get("down") == b"\n" or "OTNL" in numbers:
        _drop(output, "down")  # Here a line feed also returns the carriage.
    if strings["cup"].startswith(b"\x1b[") and speaks_ansi(output):
        output["cancel"] = vt100.CAN + vt100.STRING_TERMINATOR if emulator else vt100.CAN
        if "rev" in strings:
            output["highlight"] = strings["rev"]
        if not re.search(rb"\[0?[;m]", joined("sgr0")):
            _drop(output, "colour", "dim", "underline", "blink")
        if "colour" not in output:
            _drop(output, "background")
        elif numbers.get("colors", 0) >= 1 << 24:
            output |= DIRECT_COLOURS
        if b"\x1b[?25h" in joined("cnorm") and b"\x1b[?25l" in joined("civis"):
            # The rest of these strings would change the shape of the user's cursor.
            output["hide_cursor"], output["show_cursor"] = b"\x1b[?25l", b"\x1b[?25h"
        if emulator:
            output |= _window_output(strings)
        if emulator and joined("kmous") in (b"\x1b[M", b"\x1b[<"):
            output["mouse_on"], output["mouse_off"] = b"\x1b[?1000;1006h", b"\x1b[?1000;1006l"
    else:
        # Outside ECMA-48, sgr0 may not end every attribute. So rmso serves as plain, and only
        # the attributes that it is sure to end are kept.
        _drop(output, "bold", "colour", "background", "plain")
        if joined("rmul") != joined("rmso"):
            _drop(output, "underline")
        for name in ("dim", "blink"):
            if "underline" not in output or output.get(name, b"")[:-1] != output["underline"][:-1]:
                _drop(output, name)
        if _is_usable(joined("rmso"), 0):
            output["plain"] = strings["rmso"]
    # With xhp an attribute sticks to the cell, whatever is written over it.
    sticks = "xhp" in numbers or "xt" in numbers
    if sticks or _may_take_a_cell(numbers, strings) or not DELAY.sub(b"", output.get("plain", b"")):
        _drop(output, *ATTRIBUTES, "plain")
    _drop(output, *_unreliable(numbers, strings))
    for name in ("insert_on", "insert_character"):
        if name in output:
            output[name] += joined("ip")
    # An emulator's set-up strings would reset its user's window. smcup is always needed: where
    # addresses count from the top of display memory, it aligns that with the screen.
    set_up = b"" if emulator else joined(*_SET_UP)
    enter, modes = joined("smcup"), joined("rmacs", "smkx")
    if not _toggles_inserting(strings):
        modes = joined("rmir") + modes
    if "graphics_on" in output:
        modes += joined("enacs")
    if _is_like_vt100(strings):
        enter += vt100.USUAL_MODES
    init = set_up + enter + modes
    output["init"] = init if len(init) <= MAX_STRING else enter + modes
    output["reset"] = joined("rmkx", "rmcup")
    return output


def _may_take_a_cell(numbers: Mapping[str, int], strings: Mapping[str, bytes]) -> bool:
    """Whether standout is a code that takes a cell on most terminals, and the entry does not say.

    These are Lear Siegler's ESC G and ADDS's ESC 0. An entry that lets the cursor move in standout
    is believed, and so is a TeleVideo 955's, whose set-up string turns the cells off.
    """
    is_stated = "xmc" in numbers or "msgr" in numbers or b"\x1bF1" in strings.get("is2", b"")
    return not is_stated and bool(re.match(rb"\x1b(G[0-9]|0[PQ])", strings.get("smso", b"")))


def _window_output(strings: Mapping[str, bytes]) -> dict[str, bytes]:
    """Italics, strike-through and the cursor's look, where the entry has xterm's codes for them."""
    output = {name: code for name, (cap, code) in _AS_IN_XTERM.items() if strings.get(cap) == code}
    if strings.get("Cs", b"").startswith(b"\x1b]12;") and "Cr" in strings:
        output["cursor_colour"] = b"\x1b]12;#%p1%02x%p2%02x%p3%02x\x1b\\"
        output["own_cursor_colour"] = b"\x1b]112\x1b\\"
    return output


def _drop(output: dict[str, bytes], *names: str) -> None:
    for name in names:
        output.pop(name, None)


def _unreliable(numbers: Mapping[str, int], strings: Mapping[str, bytes]) -> list[str]:
    """The capabilities that do more on this terminal than their names say (terminfo(5))."""
    names: list[str] = []
    # Scrolling may bring old rows back from the terminal's memory, instead of blank ones.
    if any(flag in numbers for flag in ("da", "db", "ndscr", "OTns")):
        names += _MOVING_ROWS
    if "in" in numbers:  # Inserting stops at a cell that was never typed in.
        names += (*_INSERTING, *_DELETING)
    if "smdc" in strings:
        names += _DELETING
    if DELAY.sub(b"", strings.get("ip", b"")):  # Each inserted character needs a code after it.
        names += ("insert_on", "insert_character")
    if "smir" in strings:  # Beside insert mode, ich1 may not work alone.
        names.append("insert_character")
    if _toggles_inserting(strings):
        names.append("insert_on")
    if strings.get("cud1") == strings.get("ri"):  # a mistake in the entry, as in wy99f
        names.append("down")
    # With U8, the terminal ignores its line-drawing set while it takes UTF-8.
    if not _graphics(strings) or numbers.get("U8"):
        names.append("graphics_on")
    return names


def _toggles_inserting(strings: Mapping[str, bytes]) -> bool:
    """Whether one code both starts and ends insert mode, so that the mode cannot be known."""
    return "smir" in strings and strings["smir"] == strings.get("rmir")


def _graphics(strings: Mapping[str, bytes]) -> bytes:
    """The pairs of acsc that a seven-bit line can carry."""
    pairs = re.findall(b"..", strings.get("acsc", b""), re.DOTALL)
    return b"".join(pair for pair in pairs if re.fullmatch(rb"[ -~]+", pair))


def _colours(numbers: Mapping[str, int]) -> int:
    count = numbers.get("colors", 0)
    if count > COLOUR_COUNTS[-1]:  # setaf takes red, green and blue for all but the first eight.
        return COLOUR_COUNTS[0]
    return max((each for each in COLOUR_COUNTS if each <= count), default=COLOUR_COUNTS[0])


def _is_usable(source: bytes, parameters: int) -> bool:
    """Whether an optional capability can be trusted to do only what its name says."""
    try:
        template = Template(source, parameters)
    except CrtError:
        return False
    if parameters and (
        template.expand(1, 2) == template.expand(2, 2) or re.search(b"%g[A-Z]", source)
    ):
        return False
    # A motion made of spaces would rub out what it passes.
    return bool(template.expand(1).strip(b" "))


def _keys(strings: Mapping[str, bytes], ansi: bool) -> dict[str, tuple[bytes, ...]]:
    def usable(sequence: bytes) -> bool:
        ordinary = len(sequence) == 1 and (sequence >= b" " or sequence in b"\r\x1b")
        return bool(sequence) and not ordinary and b"\x03" not in sequence

    sent = {cap: DELAY.sub(b"", text) for cap, text in strings.items() if cap.startswith("k")}
    keys: dict[str, tuple[bytes, ...]] = {}
    for name, cap in KEYS.items():
        if usable(sent.get(cap, b"")) and (sent[cap],) not in keys.values():
            keys[name] = (sent[cap],)
    others = {
        sequence
        for cap, sequence in sent.items()
        if len(sequence) > 1 and usable(sequence) and cap != "kmous"
        if (sequence,) not in keys.values() and not has_standard_syntax(sequence, ansi)
    }
    if others:
        keys["ignore"] = tuple(sorted(others))
    return keys
