"""Descriptions made from terminfo and termcap, which infocmp and tic read for us."""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..errors import CrtError, printable
from ..textfile import read_text
from .description import ATTRIBUTES, KEYS, MAX_STRING, NAME, OUTPUT, Description
from .escapes import unescape
from .key_shapes import swallows
from .params import DELAY, Template
from .source import Entry, Source, label

MAX_SOURCE_BYTES = 8 * 1024 * 1024
_TOOL_SECONDS = 30
# tic only warns of some faults, and goes on without the capability.
_FAULT = re.compile("Illegal|Missing separator|wrong type|resolution of")
_SET_UP = ("is1", "is2", "is3")
_MODES = ("rmir", "rmacs", "smkx")
# What noise can change on a VT100's heirs: scroll region, origin, newline mode, character set.
_VT100_DEFAULTS = b"\x1b[r\x1b[?6l\x1b[20l\x1b(B\x0f"


class MissingToolError(CrtError):
    """infocmp or tic is not installed."""


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
            timeout=_TOOL_SECONDS,
            check=False,
        )
    except OSError:
        raise MissingToolError(
            f"{command[0]} is needed to read terminfo; install ncurses-bin (or ncurses)"
        ) from None
    except subprocess.TimeoutExpired:
        raise CrtError(f"{command[0]} did not finish in {_TOOL_SECONDS} seconds") from None


def system_entry(name: str) -> Description | None:
    """The terminfo entry of this name, or None where there is none."""
    if not NAME.fullmatch(name):
        return None
    result = _run("infocmp", "-1", "-x", name)
    return None if result.returncode else _parse(name, result.stdout)


def source_entry(path: Path, name: str | None = None) -> Description:
    """An entry of a terminfo or termcap source file. A lone entry needs no name."""
    source = Source(read_text(path, MAX_SOURCE_BYTES))
    try:
        entry = source.pick(name)
        listing = _compile(source, entry)
    except MissingToolError:
        raise
    except CrtError as error:
        raise CrtError(f"{path} {error}") from None
    if name is None or name == entry.code or not NAME.fullmatch(name):
        name = entry.name
    return _parse(printable(name[:65]), listing, entry.title)


def _compile(source: Source, entry: Entry) -> str:
    """What infocmp lists for an entry, once tic has compiled it."""
    text, used = source.extract(entry)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "source")
        file.write_bytes(text.encode("latin-1", errors="replace"))
        compiled = _run("tic", "-x", "-o", folder, str(file))
        listed = _run("infocmp", "-1", "-x", "-A", folder, label(entry))
    said = compiled.stderr.strip().split("\n")
    fault = next(filter(_FAULT.search, said), None)
    if not (fault or compiled.returncode or listed.returncode):
        return listed.stdout
    # Columns are dropped, since the labels have moved them.
    cause = re.sub(r", col \d+", "", (fault or said[-1]).replace(f'"{file}", ', ""))[:200]
    for each in used:
        cause = cause.replace(label(each), each.name[:64])
    raise CrtError(
        f"is not sound terminfo or termcap source: {printable(cause) or 'tic cannot compile it'}"
    )


def _parse(name: str, listing: str, title: str | None = None) -> Description:
    names, *lines = (line for line in listing.split("\n") if line and line[0] != "#")
    numbers: dict[str, int] = {}
    strings: dict[str, bytes] = {}
    for line in lines:
        match = re.fullmatch(r"\t(\w+)(?:([#=])(.*))?,", line)
        if match and match[2] == "=":
            # ncurses keeps NUL as 0x80, and that is what it sends.
            strings[match[1]] = unescape(match[3]).replace(b"\0", b"\x80")
        elif match:
            numbers[match[1]] = int(match[3] or "1", 0)
    if title is None:
        title = names.rstrip(",").split("|")[-1]
    return from_capabilities(name, title, numbers, strings)


def from_capabilities(
    name: str, title: str, numbers: Mapping[str, int], strings: Mapping[str, bytes]
) -> Description:
    """A description from terminfo's capabilities. A flag is a number, present when set."""
    if not strings.get("cup"):
        raise CrtError(f"{name} has no cursor addressing, which the games need; pick another")
    if "hc" in numbers or ("os" in numbers and "eo" not in numbers):
        raise CrtError(f"{name} overstrikes, so a robot could not be rubbed out; pick another")
    emulator = bool(re.search(rb"\?(1049|1047|47)h", strings.get("smcup", b""))) or (
        numbers.get("colors", 0) > 8 or "AX" in numbers
    )
    rows = numbers.get("lines") or 24
    try:
        Template(strings["cup"], 2)
    except CrtError as error:
        raise CrtError(f"terminfo's {name} cannot be used: output.address: {error}") from None
    output, delays = {}, {}
    for capability, source in _output(numbers, strings, emulator).items():
        # A starred delay is per line affected, and only clearing affects more than one.
        lines = rows if capability == "clear" else 1
        source = _scale_delays(source, lines)
        if last := re.search(DELAY.pattern + rb"\Z", source):
            source = source[: last.start()]
        if source:
            output[capability] = source
            if last and float(last[1]):
                delays[capability] = float(last[1])
    try:
        return Description(
            name=name,
            title=title,
            rows=rows,
            columns=numbers.get("cols") or 80,
            auto_wrap="am" in numbers,
            delayed_wrap="xenl" in numbers,
            attribute_cells=numbers.get("xmc", 0),
            move_in_attributes="msgr" in numbers,
            emulator=emulator,
            unprintable=b"~" if "hz" in numbers or strings["cup"].startswith(b"~") else b"",
            fill=bytes([(strings.get("pad") or b"\0")[0] & 127]),
            output=output,
            delays=delays,
            keys=_keys(strings),
        )
    except CrtError as error:
        raise CrtError(f"terminfo's {name} cannot be used: {error}") from None


def _scale_delays(source: bytes, lines: int) -> bytes:
    def scaled(delay: re.Match[bytes]) -> bytes:
        milliseconds = float(delay[1]) * (lines if b"*" in delay[2] else 1)
        # With an exponent it would no longer be a delay, but text to print.
        return b"$<%s>" % (b"%.3f" % min(milliseconds, 1e9)).rstrip(b"0").rstrip(b".")

    return DELAY.sub(scaled, source)


def _output(
    numbers: Mapping[str, int], strings: Mapping[str, bytes], emulator: bool
) -> dict[str, bytes]:
    def joined(*names: str) -> bytes:
        return b"".join(strings.get(name, b"") for name in names)

    output = {
        name: strings[cap]
        for name, (cap, parameters, _) in OUTPUT.items()
        if cap in strings and (name == "address" or _is_sound(strings[cap], parameters))
    }
    if "clear" not in output and "ed" in strings:
        output["clear"] = Template(strings["cup"], 2).expand(0, 0) + strings["ed"]
    if strings.get("nel") == output.get("down") == b"\n" or "OTNL" in numbers:
        output.pop("down", None)  # Here a line feed also returns the carriage.
    if strings["cup"].startswith(b"\x1b["):
        output["cancel"] = b"\x18\x1b\\" if emulator else b"\x18"
        if "rev" in strings:
            output["highlight"] = strings["rev"]
        if "colour" in output and not re.search(rb"\[0?[;m]", joined("sgr0")):
            del output["colour"]
        if emulator and joined("kmous") in (b"\x1b[M", b"\x1b[<"):
            output["mouse_on"], output["mouse_off"] = b"\x1b[?1000;1006h", b"\x1b[?1000;1006l"
    else:
        # Outside ECMA-48, only standout is sure to have a matching end.
        for name in ("bold", "colour", "plain"):
            output.pop(name, None)
        if _is_sound(joined("rmso"), 0):
            output["plain"] = strings["rmso"]
    # With xhp an attribute sticks to the cell, whatever is written over it.
    if "xhp" in numbers or "xt" in numbers or not DELAY.sub(b"", output.get("plain", b"")):
        for name in (*ATTRIBUTES, "plain"):
            output.pop(name, None)
    # An emulator's set-up strings would reset its user's window. smcup also pins
    # memory-relative addresses to the screen.
    set_up = b"" if emulator else joined(*_SET_UP)
    enter, modes = joined("smcup"), joined(*_MODES)
    if strings.get("csr", b"").startswith(b"\x1b[%i%p1%d;%p2%dr"):
        enter += _VT100_DEFAULTS
    fits = len(set_up + enter + modes) <= MAX_STRING
    output["init"] = set_up * fits + enter + modes
    output["reset"] = joined("rmkx", "rmcup")
    return output


def _is_sound(source: bytes, parameters: int) -> bool:
    """Whether an optional capability can be trusted to do only what its name says."""
    try:
        template = Template(source, parameters)
    except CrtError:
        return False
    if parameters and (template.expand(1) == template.expand(2) or re.search(b"%g[A-Z]", source)):
        return False
    # A motion made of spaces would rub out what it passes.
    return bool(template.expand(1).strip(b" "))


def _keys(strings: Mapping[str, bytes]) -> dict[str, tuple[bytes, ...]]:
    def usable(sequence: bytes) -> bool:
        ordinary = len(sequence) == 1 and (sequence >= b" " or sequence in b"\r\x1b")
        return bool(sequence) and not ordinary and b"\x03" not in sequence

    sent = {cap: DELAY.sub(b"", text) for cap, text in strings.items() if cap.startswith("k")}
    keys: dict[str, tuple[bytes, ...]] = {}
    for name, cap in KEYS.items():
        if usable(sent.get(cap, b"")) and (sent[cap],) not in keys.values():
            keys[name] = (sent[cap],)
    ansi = strings["cup"].startswith(b"\x1b[")
    others = {
        sequence
        for cap, sequence in sent.items()
        if len(sequence) > 1 and usable(sequence) and cap != "kmous"
        if (sequence,) not in keys.values() and not swallows(sequence, ansi)
    }
    if others:
        keys["ignore"] = tuple(sorted(others))
    return keys
