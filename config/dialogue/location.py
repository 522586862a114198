"""Asking where the terminal is (here, on a port or in the emulator), and connecting to it."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from robots.crt import CrtError, Description, Line
from robots.crt.links.serial_line import available_ports, check_port
from robots.crt.opening.lines import LineRequest, stated_line
from robots.crt.pacer import flow_for
from robots.crt.stored import settings

from ..stored import choices
from .prompter import BackRequested, Prompter, extended_to, in_emulator

_WHERE = (
    "A port is a number from the list, a device, a saved line's name, or a URL such as "
    "socket://HOST:PORT. HERE is the screen that you are reading. NONE is for a terminal that "
    "cannot be reached now. EMULATOR NAME tries it on an emulation of that terminal."
)


class Location(NamedTuple):
    """Where a terminal is: on a line, in the emulator, nowhere, or else on this console."""

    line: Line | None = None  # Unless it states a flow control, the description decides that.
    emulator: bool = False
    emulated: Description | None = None  # None emulates the description under test.
    nowhere: bool = False

    @property
    def emulates_itself(self) -> bool:
        """Whether the emulator follows the description under test, and so cannot prove it."""
        return self.emulator and not self.emulated

    def line_for(self, description: Description | None) -> Line | None:
        if self.line is None or description is None:
            return self.line
        return replace(self.line, flow=flow_for(description, self.line))


def _offer_ports(prompter: Prompter) -> dict[str, str]:
    """Print a numbered list of ports. Returns a map from each possible answer to its device."""
    ports = {device: "" if about == "n/a" else about for device, about in available_ports()}
    for saved in settings.load().lines:
        device = next((d for d in ports if settings.same_port(d, saved.line.port)), "")
        about = f"saved: {saved.name} {saved.terminal}".replace("  ", " ")
        ports[device or saved.line.port] = about
    for number, (device, about) in enumerate(ports.items(), 1):
        prompter.say(f"{number:2} {device}  {about}")
    if not ports:
        prompter.say("No serial ports were found.")
    numbered = {str(number): device for number, device in enumerate(ports, 1)}
    return numbered | {device.lower(): device for device in ports}  # for a capitals-only keyboard


def _with_settings(line: Line, text: str) -> Line:
    """Apply any of a rate, a framing and a flow control, each recognised by its form."""
    for word in re.findall(r"[^\s,]+", text):
        name = "baud" if word.isdecimal() else "framing" if word[0].isdecimal() else "flow"
        value: Any = int(word[:9]) if name == "baud" else word
        try:
            line = replace(line, **{name: value})
        except CrtError as error:
            raise CrtError(f"{word[:20]}: {error}.\nAnswer as in: 1200 7E1 none") from None
    return line


def ask_location(
    prompter: Prompter, description: Description | None, current: Location | None = None
) -> Location:
    """Ask where the terminal is, and for a port its settings, in one answer each."""
    offered, known = _offer_ports(prompter), current and current.line
    garbles = description is not None and choices.would_garble(description)
    its_lines = settings.load().lines_of(description.name) if description else []
    default = "" if garbles else "here"
    if known or (len(its_lines) == 1 and description != choices.present_terminal()):
        default = known.port if known else its_lines[0].label

    def convert(text: str) -> Location:
        text = text or default
        word, _, name = text.partition(" ")
        if word.lower() in ("h", "here", choices.CONSOLE, "none"):
            return Location(nowhere=word.lower() == "none")
        if word.lower() in ("e", "emulate", "emulator"):
            emulated = choices.find_terminal(name.strip()) if name else None
            return Location(emulator=True, emulated=emulated)
        line = stated_line(LineRequest(offered.get(text.lower(), text)), description)
        if not prompter.terminal:  # A dialogue on a port has it open already.
            check_port(Line(line.port))
        is_known = known and settings.same_port(known.port, line.port)
        return Location(replace(known, port=line.port) if known and is_known else line)

    def amended(line: Line, text: str) -> Line:
        line = _with_settings(line, text)
        if not prompter.terminal:
            check_port(line)
        return line

    while True:
        question = "Where is the terminal: a port, here, or none"
        location = prompter.ask(question, _WHERE, convert, default)
        with contextlib.suppress(BackRequested):
            if location.line and (line := location.line_for(description)):
                explanation = (
                    "Give any that differ, as in 1200 7E1. Flow is XONXOFF, RTSCTS or NONE."
                )
                usual = f"{line.baud} {line.framing} {line.flow}"
                amend = partial(amended, location.line)
                return Location(prompter.ask("Rate, framing and flow", explanation, amend, usual))
            if location != Location() or not (description and garbles):
                return location
            prompter.say(choices.console_warning(description))
            if prompter.confirm("Is it here all the same", "Say yes if TERM is wrong.", "no"):
                return location


@contextlib.contextmanager
def prompter_at(
    prompter: Prompter, location: Location, description: Description
) -> Iterator[Prompter]:
    """A prompter whose `terminal` is the one at this location; that is None for the console."""
    if location.emulator and not prompter.terminal:
        with in_emulator(LineRequest(emulate=location.emulated or description)) as inside:
            yield inside
    else:
        with extended_to(prompter, location.line_for(description), description) as both:
            yield both
