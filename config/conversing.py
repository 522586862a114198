"""The commands that ask questions: the dialogue itself, test and detect."""

import argparse
import contextlib
from collections.abc import Iterator

from robots import settings
from robots.cli.command import note, say
from robots.cli.lines import (
    chosen_line,
    chosen_terminal,
    emulated_link,
    line_called,
    named_terminal,
    suited_line,
)
from robots.crt import Line, LineError
from robots.crt.links.host import system

from .dialogue import detection
from .dialogue.draft import Draft
from .dialogue.places import Place, ask_place, reach
from .dialogue.prompter import Back, LinePrompter, Prompter, StreamPrompter
from .dialogue.raw_terminal import RawTerminal, Target
from .dialogue.screen_checks import run_checks, verdict
from .dialogue.sharing import has_screen, with_host
from .dialogue.utility import Utility
from .stored import choices, user_library

_NAME = "cpm-robots-config"


@contextlib.contextmanager
def _dialogue(args: argparse.Namespace, line: Line | None = None) -> Iterator[Prompter]:
    """A dialogue in the emulated terminal, on `line` if given, or else on the console."""
    try:
        if args.emulate:
            emulated = named_terminal(args.emulate)
            with contextlib.closing(emulated_link(args, emulated)) as link:
                yield LinePrompter(RawTerminal(link))
        elif line:
            with Target(line) as target, target.open() as raw_terminal:
                say(f"CONFIG is on {line}.\nCtrl-C, here or there, stops it.")
                if has_screen():
                    with with_host(raw_terminal) as both:
                        both.user_is_at_port = True
                        yield both
                else:
                    yield LinePrompter(raw_terminal)
        else:
            yield StreamPrompter()
    except (EOFError, Back):
        note("Stopped; nothing more was saved.")


def converse(args: argparse.Namespace) -> None:
    settings.load()  # A broken file is reported before any answer is typed in vain.
    line, _ = chosen_line(args)
    stated = line is not None and (args.flow is not None or line.flow != "xonxoff")
    with _dialogue(args, line) as prompter:
        Utility(prompter, Place(line, stated) if prompter.raw_terminal else None).run()


def test(args: argparse.Namespace) -> None:
    args.terminal = args.name or args.terminal
    if args.terminal and (saved := line_called(args.terminal)):
        args.terminal = choices.find_terminal(args.terminal).name
        if args.port is None and not args.serial and not args.emulate:
            args.port = saved.name
    line, saved_name = chosen_line(args)
    tested = chosen_terminal(args, line, saved_name)
    place = Place(line and suited_line(args, line, tested), flow_stated=True)
    draft, report = Draft(tested), ""
    with _dialogue(args) as prompter:
        if (
            not line
            and not prompter.raw_terminal
            and prompter.attended
            and choices.console_warning(tested)
        ):
            place = ask_place(prompter, tested)
        with reach(prompter, place, tested) as (there, target):
            report = verdict(draft, run_checks(there, draft, target, quick=args.quick))
            if draft.build() != tested and there.confirm(
                f"Save the changes to {tested.name}", "They become your own copy."
            ):
                report += "\n" + user_library.save(draft.build())
    if report:
        say(report)


def detect(args: argparse.Namespace) -> None:
    line, _ = chosen_line(args)
    finding = None
    with _dialogue(args) as prompter:
        finding = detection.detect(prompter, line, prompter.raw_terminal)
    if finding is None:
        raise LineError(f"the terminal was not identified; describe it with '{_NAME}'")
    if finding.by_term:
        if settings.console_terminal() != finding.description:
            say(f"Another is chosen for this console. To undo that: {_NAME} forget console")
        return
    line = finding.line
    where = f" --port {system.quote(line.port)} --baud {line.baud}" if line else ""
    say(f"To use it: {_NAME} use {finding.based_on}{where}")
    if finding.in_colour:
        say(f"To keep its colour: {_NAME} use {finding.in_colour}{where}")
    if line and finding.description.name != finding.based_on:
        say(f"To use its whole screen, run {_NAME}, and there LINE, DETECT and SAVE.")
