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
from .prompter import BackRequested, Prompter, extended_to, in_emulator, in_turn

_A_PORT = "A number from the list, a device, a saved line's name, a URL such as socket://HOST:PORT"
_PORT = f"{_A_PORT}, or CONSOLE for the terminal that starts the game."
_WHERE = (
    f"HERE is the screen that you are reading. {_A_PORT}, for a terminal on a line. EMULATOR "
    "only shows what the description says; EMULATOR NAME tries it on an emulation of another."
)
_SETTINGS = (
    ("baud", "Baud rate", "The terminal's own rate, such as 1200 or 9600."),
    ("framing", "Framing", "Data bits, parity and stop bits, such as 8N1 or 7E1."),
    ("flow", "Flow control", "XONXOFF, RTSCTS or NONE. Without it, delays are filled in full."),
)


class Location(NamedTuple):
    """Where a terminal is: on a line, in the emulator, or with neither on this console."""

    line: Line | None = None  # Unless it states a flow control, the description decides that.
    emulator: bool = False
    emulated: Description | None = None  # None emulates the description under test.
    nowhere: bool = False  # Only the description's file is to be saved.

    @property
    def emulates_itself(self) -> bool:
        """Whether the emulator follows the description under test, and so cannot prove it."""
        return self.emulator and not self.emulated

    def line_for(self, description: Description | None) -> Line | None:
        if self.line is None or description is None:
            return self.line
        return replace(self.line, flow=flow_for(description, self.line))


def on_port(
    port: str, description: Description | None, current: Location | None = None
) -> Location:
    """The location of a port, with its `current` settings, or else its saved ones."""
    line = stated_line(LineRequest(port), description)
    if current and current.line and settings.same_port(current.line.port, line.port):
        return current._replace(line=replace(current.line, port=line.port))
    return Location(line)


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


def _checked(prompter: Prompter, location: Location) -> Location:
    """Raise LineError if the port will not open. A dialogue on a port has it open already."""
    if location.line and not prompter.terminal:
        check_port(location.line.port)
    return location


def _default_port(current: Location | None, description: Description | None) -> str:
    if current and current.line:
        return current.line.port
    lines = settings.load().lines
    if not lines:
        return choices.CONSOLE
    # Return alone must not put this window's terminal on a line, in place of the one that is there.
    replaces = description is not None and description.name != lines[-1].terminal
    if replaces and description == choices.present_terminal():
        return choices.CONSOLE
    return lines[-1].line.port


def ask_line(
    prompter: Prompter, current: Location | None, description: Description | None
) -> Location:
    """Ask for a port, and then for each of its settings."""
    offered = _offer_ports(prompter)
    default = _default_port(current, description)
    location = current or Location()

    def set_port(text: str) -> None:
        nonlocal location, default
        port = offered.get(text.lower(), text) or default
        if port.lower() in (choices.CONSOLE, "here"):
            location = Location()
        else:
            location = _checked(prompter, on_port(port, description, location))
            default = _default_port(location, description)

    def ask_setting(name: str, question: str, explanation: str) -> None:
        nonlocal location
        if line := location.line_for(description):
            convert = partial(_with_setting, location, name)
            location = prompter.ask(question, explanation, convert, str(getattr(line, name)))

    in_turn(
        lambda: prompter.ask("Port", _PORT, set_port, default),
        *(partial(ask_setting, *setting) for setting in _SETTINGS),
    )
    return location


def _with_setting(location: Location, name: str, text: str) -> Location:
    """The location with one setting of its line changed to the answer `text`."""
    if not text or location.line is None:
        return location
    if name == "baud" and not text.isdecimal():
        raise CrtError("Give a number, such as 9600")
    value: Any = int(text[:9]) if name == "baud" else text
    return location._replace(line=replace(location.line, **{name: value}))


def _with_settings(location: Location, text: str) -> Location:
    """Apply any of a rate, a framing and a flow control, each recognised by its form."""
    for word in re.findall(r"[^\s,]+", text):
        name = "baud" if word.isdecimal() else "framing" if word[0].isdecimal() else "flow"
        try:
            location = _with_setting(location, name, word)
        except CrtError as error:
            raise CrtError(f"{word[:20]}: {error}.\nAnswer as in: 1200 7E1 none") from None
    return location


def ask_location(
    prompter: Prompter, description: Description | None, *, to_save: bool = False
) -> Location:
    """Ask where the terminal is, and for a port its settings, in one answer each."""
    offered = _offer_ports(prompter)
    warning = ""
    if description and choices.would_garble(description):
        warning = choices.console_warning(description)
    its_lines = settings.load().lines_of(description.name) if description else []
    its_line = its_lines[0] if len(its_lines) == 1 else None
    default = its_line.label if its_line else "" if warning else "here"
    if to_save:
        prompter.say("To save only its file, answer NONE.")

    def convert(text: str) -> Location:
        if its_line and not text:
            return _checked(prompter, on_port(its_line.line.port, description))
        if to_save and text.lower() == "none":
            return Location(nowhere=True)
        word, _, name = text.partition(" ")
        if word.lower() in ("", "h", "here", choices.CONSOLE):
            return Location()
        if word.lower() in ("e", "emulate", "emulator"):
            emulated = choices.find_terminal(name.strip()) if name else None
            return Location(emulator=True, emulated=emulated)
        if word.lower() in ("p", "port"):
            text = name.strip() or prompter.ask("Port", f"{_A_PORT}.", str)
        return _checked(prompter, on_port(offered.get(text.lower(), text), description))

    while True:
        question = "Where is the terminal: here, a port, or emulator"
        location = prompter.ask(question, _WHERE, convert, default)
        with contextlib.suppress(BackRequested):
            if line := location.line_for(description):
                return prompter.ask(
                    "Rate, framing and flow",
                    "Give any that differ, such as 1200 7E1. Flow is XONXOFF, RTSCTS or NONE.",
                    partial(_with_settings, location),
                    f"{line.baud} {line.framing} {line.flow}",
                )
            if location.emulator or location.nowhere or not warning:
                return location
            prompter.say(warning)
            if prompter.confirm("Is it here all the same", "Say yes if TERM is wrong.", "no"):
                return location


@contextlib.contextmanager
def prompter_at(
    prompter: Prompter, location: Location, description: Description
) -> Iterator[Prompter]:
    """A prompter whose `terminal` is the one at this location; that is None for the console."""
    if location.emulator and not prompter.terminal:
        with in_emulator(LineRequest(emulate=location.emulated or description)) as inside:
            inside.capitals = prompter.capitals
            yield inside
    else:
        with extended_to(prompter, location.line_for(description), description) as both:
            yield both
