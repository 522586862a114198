"""The commands that ask questions: the dialogue itself, test and detect."""

import argparse
import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import replace

from robots.crt import Description, Line, LineError
from robots.crt.links.host import system
from robots.crt.opening.command import note, say
from robots.crt.opening.lines import (
    LineRequest,
    chosen_terminal,
    resolve,
    saved_line_named,
    stated_line,
)
from robots.crt.stored import settings, user_library

from .dialogue import detection
from .dialogue.checking import run_checks, verdict
from .dialogue.command_loop import CommandLoop
from .dialogue.draft import Draft
from .dialogue.location import Location, ask_location, prompter_at
from .dialogue.prompter import BackRequested, Prompter, StreamPrompter, at_port, in_emulator
from .dialogue.raw_terminal import open_raw
from .stored import choices

_NAME = "cpm-robots-config"


def _known_window() -> Description | None:
    """The terminal of this window. A serial login reports no size, and its $TERM is a guess."""
    found = choices.present_terminal()
    if found is None or found.untested:
        return None
    return found if found.emulator or shutil.get_terminal_size((0, 0)).lines else None


@contextlib.contextmanager
def _open_prompter(request: LineRequest, line: Line | None = None) -> Iterator[Prompter]:
    """A prompter in the emulated terminal, or else on `line`, or else on the console.

    End of input, or going back from the first question, ends the block with a note.
    """
    try:
        if request.emulate:
            # The request's `terminal` is the one under test.
            with in_emulator(request._replace(terminal=None)) as prompter:
                yield prompter
        elif line:
            with open_raw(line) as terminal:
                say(f"CONFIG is on {line}.\nCtrl-C, here or there, stops it.")
                with at_port(terminal, user_is_there=True) as prompter:
                    yield prompter
        else:
            prompter = StreamPrompter()
            prompter.screen = _known_window()
            yield prompter
    except (EOFError, BackRequested):
        note("Stopped; nothing more was saved.")


def _command_loop(args: argparse.Namespace) -> None:
    settings.load()  # A broken file is reported before any answer is typed in vain.
    request = LineRequest.from_args(args)
    line = stated_line(request) if request.has_port else None
    with _open_prompter(request, line) as prompter:
        CommandLoop(prompter, Location(line) if prompter.terminal else None).run()


def _test(args: argparse.Namespace) -> None:
    args.terminal = args.name or args.terminal
    if args.terminal and (saved := saved_line_named(args.terminal)):
        args.terminal = choices.find_terminal(args.terminal).name
        if args.port is None and not args.serial and not args.emulate:
            args.port = saved.name
    request = LineRequest.from_args(args)
    tested = chosen_terminal(request)
    location = Location(resolve(request, tested) if request.has_port else None)
    draft, report = Draft(tested), ""
    with _open_prompter(request) as prompter:
        on_console = not request.has_port and not prompter.terminal
        if on_console and choices.would_garble(tested):
            location = ask_location(prompter, tested)
        with prompter_at(prompter, location, tested) as there:
            passed = run_checks(there, draft)
            report = verdict(passed)
            # An emulation of the description itself proves nothing.
            is_proof = not location.emulates_itself and bool(args.terminal or not request.emulate)
            is_changed = draft.build() != tested
            found = replace(
                draft.build(), untested=(tested.untested or is_changed) and not is_proof
            )
            question = f"Save the changes to {tested.name}", "They become your own copy."
            if passed and found != tested and (not is_changed or there.confirm(*question)):
                report += "\n" + user_library.save(found)
    if report:
        say(report)


def _detect(args: argparse.Namespace) -> None:
    request = LineRequest.from_args(args)
    line = stated_line(request) if request.has_port else None
    detected = None
    with _open_prompter(request) as prompter:
        detected = detection.detect(prompter, line)
    if detected is None:
        raise LineError(f"the terminal was not identified; describe it with '{_NAME}'")
    if detected.by_term:
        if settings.console_terminal() != detected.description:
            say(f"Another is chosen for this console. To undo that: {_NAME} forget console")
        return
    line = detected.line
    where = f" --port {system.quote(line.port)} --baud {line.baud}" if line else ""
    say(f"To use it: {_NAME} use {detected.based_on}{where}")
    if detected.in_colour:
        say(f"To keep its colour: {_NAME} use {detected.in_colour}{where}")
    if line and detected.description.name != detected.based_on:
        say(f"To use its whole screen, run {_NAME}, and there LINE, DETECT and SAVE.")


COMMANDS = {None: _command_loop, "test": _test, "detect": _detect}
