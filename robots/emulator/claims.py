"""What a description and its terminfo entry say that each of their strings does."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from ..crt.describe.capabilities import OUTPUT
from ..crt.describe.description import Description
from ..crt.describe.emulation import EMULATION
from ..crt.describe.params import DELAY, Template
from ..crt.describe.terminfo import Listing
from ..crt.draw.style import Style
from ..crt.errors import CrtError
from .actions import PEN
from .codebook import Action
from .looks import HIDDEN
from .machine import ALL_STYLES
from .reader import SKIP

_TERMINFO = {each.terminfo: name for name, each in OUTPUT.items() if name in EMULATION} | {
    "nel": "new_line", "ll": "last_row", "ht": "tab", "cbt": "back_tab", "hts": "set_tab",
    "tbc": "clear_tabs", "sc": "save_cursor", "rc": "restore_cursor", "el1": "erase_line_start",
    "smam": "wrap_on", "rmam": "wrap_off", "rev": "highlight", "invis": "hidden",
    "setf": "blue_first_colour", "setb": "blue_first_background", "op": "own_colours",
    "rmso": "only_underline", "rmul": "underline_off", "rep": "repeat", "scp": "ignore",
}  # fmt: skip
_PARAMETERS = {"setf": 1, "setb": 1, "scp": 1, "rep": 2}
_PARAMETERS |= {each.terminfo: each.parameters for each in OUTPUT.values()}
# These change nothing that we show, but must not be shown themselves.
_IDLE = """
    is1 is2 is3 rs1 rs2 rs3 smcup rmcup smkx rmkx enacs flash cvvis oc dsl smln rmln smm rmm
    smxon rmxon sitm ritm smdc rmdc ip prot pad mgc smpch rmpch mc0 mc4
"""
_IDLE_OUTPUT = ("cancel", "init", "reset", "mouse_on", "mouse_off")
# sgr's parameters, but for the last two: protection and the line-drawing set.
_SGR = (
    Style.HIGHLIGHT, Style.UNDERLINE, Style.REVERSE, Style.BLINK, Style.DIM, Style.BOLD, HIDDEN,
)  # fmt: skip
_SGR_PARAMETERS = 9
# Of two claims for one string, the one that does more comes first and stands.
_FIRST = (
    "new_line", "scroll_up", "scroll_down", "left_wrapping", "clear", "home", "toggle_insert",
    "toggle_highlight", "toggle_underline", "select", "plain",
)  # fmt: skip
# What terminfo can say of a string, and a description cannot.
_MORE_EXACT = ("new_line", "left_wrapping", "toggle_insert")
_PRINT_FIRST = b"%p1%c"


class Claim(NamedTuple):
    action: Action  # its values follow those of the parameters
    template: Template
    parameters: int = 0

    @property
    def sample(self) -> bytes:
        return self.template.expand(*(65, 3) if self.action.name == "repeat" else (1, 2))


def claims(description: Description, entry: Listing, *, with_sgr: bool) -> list[Claim]:
    """Short strings first, since the long ones are often made of them."""
    own = [
        Claim(Action(name), description.template(name), OUTPUT[name].parameters)
        for name in description.output
        if name in EMULATION
    ]
    if not description.clear_homes:
        own = [_renamed(claim, "clear", "erase_screen") for claim in own]
    taken = {claim.sample for claim in own if claim.action.name not in PEN}
    theirs = [
        claim
        for claim in _from_terminfo(entry, with_sgr)
        if claim.sample not in taken or claim.action.name in _MORE_EXACT
    ]

    def order(claim: Claim) -> tuple[int, int]:
        name = claim.action.name
        return len(claim.sample), _FIRST.index(name) if name in _FIRST else len(_FIRST)

    return sorted((claim for claim in theirs + own if claim.sample), key=order)


def idle_strings(description: Description, entry: Listing) -> list[bytes]:
    strings = [entry.strings.get(name, b"") for name in _IDLE.split()]
    strings += [description.output.get(name, b"") for name in _IDLE_OUTPUT]
    return sorted({DELAY.sub(b"", string) for string in strings} - {b""}, key=lambda s: (len(s), s))


def _renamed(claim: Claim, old: str, new: str) -> Claim:
    return claim._replace(action=Action(new)) if claim.action.name == old else claim


def _from_terminfo(entry: Listing, with_sgr: bool) -> Iterator[Claim]:
    strings = {name: DELAY.sub(b"", string) for name, string in entry.strings.items()}
    for name, string in strings.items():
        with suppress(CrtError):  # A string that we cannot expand is left unknown.
            if name == "rep" and string.startswith(_PRINT_FIRST):
                rest = string.removeprefix(_PRINT_FIRST).replace(b"%p2", b"%p1")
                yield Claim(Action("repeat_last"), Template(rest, 1), 1)
            elif name == "sgr" and with_sgr:
                yield from _every_selection(Template(string, _SGR_PARAMETERS))
            elif name == "tsl" and strings.get("fsl"):
                start = Template(string, 1 if b"%" in string else 0).expand(0)
                yield Claim(Action(SKIP, tuple(strings["fsl"])), Template(start))
            elif name in _TERMINFO and (action := _action(name, strings, entry.numbers)):
                parameters = _PARAMETERS.get(name, 0)
                yield Claim(action, Template(string, parameters), parameters)


def _action(name: str, strings: Mapping[str, bytes], flags: Mapping[str, int]) -> Action | None:
    """What a string of terminfo does, seen beside the others."""
    string, ends = strings[name], [strings.get(end) for end in ("rmso", "rmul", "sgr0")]
    if name == "cub1" and "bw" in flags:
        return Action("left_wrapping")
    if name == "nel" and string in (strings.get("cud1"), strings.get("cr")):
        return None  # ncurses would send it for the other.
    if name in ("smir", "rmir") and strings.get("smir") == strings.get("rmir"):
        return Action("toggle_insert")
    if name == "smir" and strings.get("rmir") == b"":
        return Action("insert_text")
    if name in ("smam", "rmam") and strings.get("smam") == strings.get("rmam"):
        return None  # a slip in the entry
    if name == "cnorm" and "civis" not in strings:
        return Action("ignore")
    if name in ("smso", "smul") and string == strings.get("rm" + name[2:]):
        return Action(f"toggle_{_TERMINFO[name]}")
    if name in ("rmso", "rmul", "sgr0"):
        ends_all = name == "sgr0" or ends.count(string) > 1 or (name == "rmso" and not ends[1])
        if ends_all and strings.get("rmacs") and strings["rmacs"] in string:
            return Action("select", (ALL_STYLES, Style.PLAIN, False))
        if ends_all:
            return Action("plain")
    return Action(_TERMINFO[name])


def _every_selection(sgr: Template) -> Iterator[Claim]:
    """Where several sets of attributes have one string, it stands for the smallest."""
    seen = set()
    for count in range(_SGR_PARAMETERS + 1):
        for chosen in combinations(range(_SGR_PARAMETERS), count):
            values = [number in chosen for number in range(_SGR_PARAMETERS)]
            if (string := sgr.expand(*values)) not in seen:
                seen.add(string)
                style = sum({style for style, on in zip(_SGR, values, strict=False) if on})
                yield Claim(Action("select", (ALL_STYLES, style, values[-1])), Template(string))
