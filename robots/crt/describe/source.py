"""Extracting one entry from terminfo or termcap source, so that tic sees no fault in the others."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import CrtError, printable, suggest
from .description import NAME, normalise_name
from .termcap import TERMCAP_WITH_PARAMETERS, is_needed, translate

MAX_USED_ENTRIES = 200
MAX_ENTRY_BYTES = 64 * 1024
MAX_ALIASES = 32

_NAMES_START = re.compile(r"[^:|=\s]+\|")
_TERMCAP_START = re.compile(r"[^,:]*:(?:\w\w[=#:]|\\?$)")
# A title may hold commas. The names end at the first comma before a capability or the line's end.
_TERMINFO_NAMES_END = re.compile(r",(?=\s*(?:$|[a-zA-Z.]\w*[,=#@]))|$")
_TERMCAP_FIELD = re.compile(r"::+|(?:[^:\\^]+|\\.|\^\\?)+", re.DOTALL)
_TERMINFO_FIELD = re.compile(r"(?:[^,\\^]+|\\.|\^\\?)+", re.DOTALL)
_REFERENCE = re.compile(r"([\s\\#]*(?:tc|use)=)([^\s\\]+)")
# A termcap capability with punctuation in its name. Termcap allowed any two characters, but tic
# refuses these.
_PRIVATE = re.compile(r"[\s\\]*(?<!\\)(?![\w@%&*!#]\w|k;)[^\s\\^.=#][^\s\\=](?:=|#\d|\s*\Z)")
_GAP = r"(?:\\\n|#\n|\s)*+"  # between fields: continued lines, comments and indentation
_CAPABILITY = re.compile(
    _GAP + r"(?P<name>[^\s\\^=][\w;]*+)(?:(?P<kind>[=#@])(?P<value>.*)|\s*\Z)", re.DOTALL
)
_COMMENTED_OUT = ".xx"  # replaces a dropped capability, since tic refuses an empty field
_EMPTY_LINE = ":\\\n\t:" + _COMMENTED_OUT


class SourceEntry(NamedTuple):
    """The text of one entry in a terminfo or termcap source file."""

    line: int  # of its names, counted from 1
    names: list[str]
    title: str
    body: str  # from the separator after the names
    termcap: bool

    @property
    def label(self) -> str:
        """The unique name under which tic sees the entry. Names in old files often clash."""
        return f"line{self.line}-entry"

    @property
    def name(self) -> str:
        """The first valid name, after the two-letter code that old termcap entries start with."""
        has_code = self.termcap and len(self.names[0]) == 2
        names = [name for name in self.names if name != self.names[0]] if has_code else self.names
        return next(filter(NAME.fullmatch, names), self.names[0])

    @property
    def aliases(self) -> tuple[str, ...]:
        others = dict.fromkeys(name[:64] for name in self.names[: MAX_ALIASES + 1])
        return tuple(name for name in others if name != self.name)


class Extract(NamedTuple):
    """Source for tic that holds one entry and the entries that it uses."""

    text: str
    entries: list[SourceEntry]
    # tic mistranslates termcap strings that have parameters, so the text has placeholders for
    # them. This maps each placeholder to our own translation, or to the reason why there is none.
    strings: dict[bytes, bytes | CrtError]


class SourceFile:
    """The entries of a terminfo or termcap source file.

    Its error messages are worded to follow the file's name.
    """

    def __init__(self, text: str) -> None:
        self._entries = [entry for block in _blocks(text) if (entry := _entry(*block))]
        # As in termcap, the first entry of a name is the one that counts.
        self._by_name = {name: entry for entry in self._entries[::-1] for name in entry.names}

    def pick(self, name: str | None) -> SourceEntry:
        """The entry of this name. The name may be None if the file has only one entry."""
        if not self._entries:
            raise CrtError("is not sound terminfo or termcap source: it holds no entry")
        if name is not None:
            if found := self._by_name.get(name):
                return found
            for entry in self._entries:
                if normalise_name(name) in filter(None, map(normalise_name, entry.names)):
                    return entry
            raise CrtError(f"has no entry {name}.{suggest(name, list(self._by_name))}")
        names = sorted({entry.name for entry in self._entries})
        if len(names) > 1:
            some = ", ".join(printable(each[:64]) for each in names[:8])
            more = ", ..." if len(names) > 8 else ""
            raise CrtError(f"has {len(names)} entries; pick one with --entry: {some}{more}")
        return self._entries[0]

    def extract(self, wanted: SourceEntry, *, only_needed: bool = False) -> Extract:
        """Source for tic that holds only `wanted` and the entries that it uses.

        Each is renamed to its label, and keeps its line numbers for tic's messages.
        """
        used = {wanted.line: wanted}
        bodies: dict[int, str] = {}
        strings: dict[bytes, bytes | CrtError] = {}

        def visit(entry: SourceEntry, users: tuple[int, ...]) -> None:
            def rewrite(field: re.Match[str]) -> str:
                if entry.termcap and field[0].startswith("::"):
                    return ":"
                if entry.termcap and _PRIVATE.match(field[0]):
                    return _COMMENTED_OUT + _EMPTY_LINE * field[0].count("\n")
                string = _CAPABILITY.match(field[0]) if entry.termcap else None
                if string and string["kind"] == "=" and string["name"] in TERMCAP_WITH_PARAMETERS:
                    placeholder = f"string-{len(strings)}-of-termcap"
                    strings[placeholder.encode()] = _translated(entry, string)
                    return f"{string['name']}={placeholder}" + _EMPTY_LINE * field[0].count("\n")
                reference = _REFERENCE.match(field[0])
                other = self._by_name.get(reference[2]) if reference else None
                if reference is None or other is None:  # tic then tries the system's entries.
                    return field[0]
                if other.line in users:
                    raise CrtError(f"has a loop: {printable(other.name[:64])} uses itself")
                if other.line not in used:
                    used[other.line] = other
                    if len(used) > MAX_USED_ENTRIES:
                        raise CrtError(f"has an entry built from over {MAX_USED_ENTRIES} others")
                    visit(other, (*users, other.line))
                return reference[1] + other.label + field[0][reference.end() :]

            if len(entry.body) > MAX_ENTRY_BYTES:
                raise CrtError(
                    f"has an entry over {MAX_ENTRY_BYTES // 1024} KB, at line {entry.line}"
                )
            fields = _TERMCAP_FIELD if entry.termcap else _TERMINFO_FIELD
            body = _needed_part(entry, fields) if only_needed else entry.body
            bodies[entry.line] = fields.sub(rewrite, body)

        visit(wanted, (wanted.line,))
        parts, at = [], 1
        for line, body in sorted(bodies.items()):
            parts.append("\n" * (line - at) + f"{used[line].label}|an entry{body}")
            at = line + body.count("\n")
        return Extract("".join(parts) + "\n", list(used.values()), strings)


def _translated(entry: SourceEntry, string: re.Match[str]) -> bytes | CrtError:
    """A termcap string in terminfo's notation.

    An error is returned and not raised, since an entry that uses this one may replace the string.
    """
    try:
        return translate(re.sub(r"\\\n(?:#\n)*[ \t]*", "", string["value"]))
    except CrtError as error:
        return CrtError(f"terminal '{entry.name[:64]}', {string['name']}: {error}")


def _needed_part(entry: SourceEntry, fields: re.Pattern[str]) -> str:
    """An entry's body without the capabilities that no description is made from."""
    in_unneeded_string = False

    def rewrite(field: re.Match[str]) -> str:
        nonlocal in_unneeded_string
        if not field[0].strip(":\\# \t\n"):
            return field[0]
        if found := _CAPABILITY.match(field[0]):
            # If a separator is missing after a number, the field may also hold a needed capability.
            runs_on = found["kind"] != "=" and re.search("[=#]", found["value"] or "")
            unneeded = not (runs_on or is_needed(found["name"], entry.termcap))
            in_unneeded_string = unneeded and found["kind"] == "="
        else:
            unneeded = in_unneeded_string  # A stray separator has cut that string in two.
        if not unneeded:
            return field[0]
        lines = field[0].count("\n")
        if entry.termcap:
            return _COMMENTED_OUT + _EMPTY_LINE * lines
        return "\n\t" * lines + _COMMENTED_OUT

    return fields.sub(rewrite, entry.body)


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each entry's first line number, and its lines. A comment or a blank line is left as #."""
    lines: list[str] = []
    start, continued = 0, False
    for number, line in enumerate(text.split("\n"), 1):
        # Within a termcap entry, an indented # begins a key's name.
        if not line.strip() or (line if continued else line.lstrip()).startswith("#"):
            lines.append("#")
            continue
        if not line[0].isspace() and (not continued or _NAMES_START.match(line)):
            if start:
                yield start, lines
            start, lines = number, []
        if line.rstrip().endswith(":\\"):
            line = line.rstrip()
        lines.append(line)
        continued = line.endswith("\\")
    if start:
        yield start, lines


def _entry(line: int, lines: list[str]) -> SourceEntry | None:
    """The entry in a block of lines, or None if the block is other text, such as a heading."""
    while lines[-1] == "#":
        lines.pop()
    first, text = lines[0].rstrip(), "\n".join(lines)
    termcap = bool(_TERMCAP_START.match(first)) or (not first.endswith(",") and ":" in text)
    if termcap:
        end = text.index(":")
        text = text.removesuffix("\\") if text.endswith(":\\") else text
    elif "," in first and (separator := _TERMINFO_NAMES_END.search(first)):
        end = separator.start()
    else:
        return None
    heading, body = text[:end], text[end:]
    if not body.strip(":,\\ \t\n"):
        return None
    fields = [field.strip() for field in heading.replace("\\\n", "").split("|")]
    names = [field for field in fields if len(field.split()) == 1]
    if not names:
        return None
    # Names that ran over several lines must not shift the line numbers in tic's messages.
    return SourceEntry(line, names, fields[-1], _EMPTY_LINE * heading.count("\n") + body, termcap)
