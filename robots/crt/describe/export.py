"""Writing a description as terminfo or termcap source, for vi, getty and curses programs."""

import re
from typing import NamedTuple

from ..errors import CrtError
from ..glyphs import transliterate
from .capabilities import ATTRIBUTES, OUTPUT
from .description import Description
from .entry import StandardEntry, extensions, standard_entry
from .escapes import escape
from .params import DELAY, Template, split_delay
from .termcap import ASSUMED, CODES, percent_codes, total_delay

_WIDTH = 70
_MAX_TITLE = 60
_OLD_TERMCAP_BYTES = 1023
_NAMES = {each.terminfo: name for name, each in OUTPUT.items()} | {"smcup": "init"}
_WITH_PARAMETERS = {each.terminfo for each in OUTPUT.values() if each.parameters}
_EIGHT_COLOURS = {"setaf": b"\x1b[3%p1%dm", "setab": b"\x1b[4%p1%dm"}
# How each form writes its separator, and the characters that would start an escape.
_IN_TERMINFO = {",": r"\,", "^": r"\^"}
_IN_TERMCAP = {":": r"\072", "\\": r"\134", "^": r"\136"}


class Export(NamedTuple):
    """An exported entry, with a list of what other programs cannot learn from it."""

    source: str  # one entry, in ASCII; terminfo's is for `tic -x`
    limits: list[str]  # one sentence each


def export(description: Description, form: str = "terminfo") -> Export:
    """A terminfo or termcap entry. Raises CrtError if it cannot hold the cursor addressing."""
    entry, title = standard_entry(description), _title(description)
    added = extensions(description, title, entry)
    names, limits = f"{description.name}|{title}", _limits(description, added)
    if form == "termcap":
        source, more = _termcap(description, names, entry)
        return Export(source, limits + more)
    fields = [*entry.flags, *(f"{name}#{number}" for name, number in entry.numbers.items())]
    for strings in (entry.strings, added):
        fields += [f"{name}={_escaped(strings[name], _IN_TERMINFO)}" for name in sorted(strings)]
    rows = [f"\t{row},\n" for row in _wrapped(fields, ", ")]
    return Export(f"{names},\n{''.join(rows)}", limits)


def _title(description: Description) -> str:
    """A title without either form's separators. With no space, tic would take it for a name."""
    title = transliterate(description.title)
    words = re.sub(r"[^A-Za-z0-9+./()-]", " ", title)[:_MAX_TITLE].split()
    words = words or [description.name]
    return " ".join(words if len(words) > 1 else [*words, "terminal"])


def _wrapped(fields: list[str], separator: str) -> list[str]:
    """The fields, joined into lines of limited width."""
    rows = fields[:1]
    for field in fields[1:]:
        if len(rows[-1] + separator + field) <= _WIDTH:
            rows[-1] += separator + field
        else:
            rows.append(field)
    return rows


def _escaped(data: bytes, special: dict[str, str]) -> str:
    """A capability's value. A space at either end would be lost, so it is written in octal."""
    return re.sub("^ | $", r"\\040", escape(data, special))


def _limits(description: Description, added: dict[str, bytes]) -> list[str]:
    """A sentence for each fact that neither terminfo nor termcap can express."""
    output, limits = description.output, []
    if not description.lower_case:
        limits.append("Programs cannot be told that it shows only capitals.")
    if description.unprintable.replace(b"~", b""):
        limits.append("Of its unprintable characters, programs can be told only of the tilde.")
    if description.fixed_width:
        limits.append(f"The system's size wins, so run: stty columns {description.columns}")
    if any(b"\0" in string for string in output.values()):
        limits.append(r"A NUL in its strings is sent as \200, which needs a seven-bit terminal.")
    if _has_control_addresses(description):
        limits.append(
            "Some of its addresses hold control characters, which a line or a driver may drop "
            "or change; programs will not step around them."
        )
    if description.attribute_cells and "plain" in output:
        names = ", ".join(name for name in (*ATTRIBUTES, "plain") if name in output)
        limits.append(f"Its attributes take up cells, so these are left out: {names}.")
    if "clear" not in output:
        limits.append("It has no code to clear the screen, so programs do that the long way.")
    if unused := [name for name in output if f"cpm_{name}" in added and not OUTPUT[name].terminfo]:
        limits.append(f"There is no standard capability for: {', '.join(unused)}.")
    if keys := [name.removeprefix("cpm_key_") for name in added if name.startswith("cpm_key_")]:
        limits.append(f"Programs will not know all that is listed under keys: {', '.join(keys)}.")
    return limits


def _has_control_addresses(description: Description) -> bool:
    """Whether some row or column is sent as a control character."""

    def count(row: int, column: int) -> int:
        return sum(not 32 <= byte & 127 < 127 for byte in address.expand(row, column))

    address = description.template("address")
    counts = {count(row, 0) for row in range(description.rows)}
    return len(counts | {count(0, column) for column in range(description.columns)}) > 1


def _termcap(description: Description, names: str, entry: StandardEntry) -> tuple[str, list[str]]:
    numbers, strings, limits = dict(entry.numbers), dict(entry.strings), []
    for name, simple in _EIGHT_COLOURS.items():
        if name in strings and _needs_simpler_colours(strings[name], simple):
            strings[name] = simple
            numbers |= {"colors": 8, "pairs": 64}
    if numbers.get("colors", description.colours) != description.colours:
        limits.append("Termcap's % codes can choose only the first eight colours.")
    bare = {name: DELAY.sub(b"", string) for name, string in strings.items()}
    coded = {n: percent_codes(s) if n in _WITH_PARAMETERS else s for n, s in bare.items()}
    if coded["cup"] is None:
        raise CrtError(
            f"termcap's % codes cannot express the address of {description.name}; "
            "export it as terminfo"
        )
    held = {name: string for name, string in coded.items() if string is not None}
    if lost := [_NAMES[name] for name in coded if name not in held]:
        limits.append(f"Termcap's % codes cannot express: {', '.join(lost)}.")
    if "setaf" not in held:
        numbers = {name: n for name, n in numbers.items() if name not in ("colors", "pairs")}
    if any(re.search(b"%[23>]", held[name]) for name in held if name in _WITH_PARAMETERS):
        limits.append("ncurses misreads termcap's %2, %3 and %>; give it the terminfo form.")
    if moved := [_NAMES[n] for n in held if n in _NAMES and split_delay(strings[n])[0] != bare[n]]:
        limits.append(f"Termcap moves a delay to the end of its string: {', '.join(moved)}.")
    if description.xon_xoff and description.mandatory_delays:
        limits.append("Termcap cannot say which delays are needed even with flow control.")

    fields = [CODES[flag] for flag in entry.flags]
    if held.get("cub1") == b"\b":
        fields.append("bs")
    fields += [f"{CODES[name]}#{number}" for name, number in numbers.items()]
    fields += sorted(_termcap_field(name, strings[name], held[name]) for name in held)
    fields += [f"{code}@" for code in ASSUMED if code not in map(CODES.get, held)]
    if len(":".join([names, *fields])) >= _OLD_TERMCAP_BYTES:
        limits.append(f"The entry is over the {_OLD_TERMCAP_BYTES} bytes that old programs take.")
    rows = [f"\\\n\t:{row}:" for row in _wrapped(fields, ":")]
    return f"{names}:{''.join(rows)}\n", limits


def _needs_simpler_colours(source: bytes, simple: bytes) -> bool:
    """Whether termcap cannot express `source`, and `simple` equals it for colours 0 to 7."""
    ours, other = Template(source, 1), Template(simple, 1)
    same = all(ours.expand(colour) == other.expand(colour) for colour in range(8))
    return same and percent_codes(DELAY.sub(b"", source)) is None


def _termcap_field(name: str, source: bytes, string: bytes) -> str:
    text = _escaped(string, _IN_TERMCAP)
    if re.match(rb"[0-9.*]", string) and name != "acsc":  # It would be read as part of a delay.
        text = f"\\{string[0]:03o}{text[1:]}"
    return f"{CODES[name]}={total_delay(source).decode()}{text}"
