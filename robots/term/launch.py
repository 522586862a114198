"""Building a session from the options, and running it."""

import argparse
import contextlib
import os
import re
from functools import partial

from ..crt import CrtError, Frame, Line
from ..crt.emulator.bezel import Bezel, caption_for, phosphor_for
from ..crt.emulator.emulator import Emulator, modern_description
from ..crt.endpoint import Endpoint, Policy, controls_on
from ..crt.links.host import system
from ..crt.opening.command import note, say
from ..crt.opening.lines import LineRequest, find, stated_line
from ..crt.opening.terminals import open_link
from .flags import CPM_BAUD, NEWLINES, RETURNS
from .keyboard import Keyboard, key_name
from .log import Capture, ScreenLog
from .menu import EscapeMenu
from .peer import Connection, Peer
from .session import PeerEndedError, TerminalSession
from .transfer.text import TypingDelays

# How long to wait after ESC for the rest of a sequence. Editors use the Esc key a lot, so these are
# shorter than the games' timeouts.
_CONSOLE_ESCAPE_SECONDS = 0.02
_LINE_ESCAPE_SECONDS = 0.05
_NETWORK_ESCAPE_SECONDS = 0.15


def run(args: argparse.Namespace) -> int:
    """Run the session that the options ask for, and return its exit status."""
    _check_options(args)
    log, capture = ScreenLog(), Capture()
    try:
        status = _run_session(args, log, capture)
    finally:
        log.close()
        capture.close()
        failures = log.failures + capture.failures
        for failure in failures:  # A notice on the screen is brief, and may have been missed.
            note(failure)
    return 1 if failures and not status else status


def check_without_opening(args: argparse.Namespace) -> None:
    """Raise CrtError for options that no session could use. The machine need not be there."""
    _check_options(args)
    stated_line(LineRequest.from_args(args)._replace(serial=False, force=True))
    if args.connect:
        _check_address(args.connect)
    for name in filter(None, (args.emulate, args.terminal)):
        find(name)


def _check_address(name: str) -> None:
    from ..crt.links.address import TELNET_FORM, AddressError, parse
    from ..crt.links.telnet import telnet_address

    try:
        if name.lower().startswith("telnet://"):
            telnet_address(name)
        else:
            parse(name, [TELNET_FORM])
    except AddressError as error:
        raise CrtError(str(error)) from None  # It is a wrong call, as no line was opened.


def _run_session(args: argparse.Namespace, log: ScreenLog, capture: Capture) -> int:
    emulated = find(args.emulate) if args.emulate else modern_description()
    request = LineRequest.from_args(args)
    with contextlib.ExitStack() as cleanup:
        if args.log:
            log.start(args.log)
        if args.capture:
            capture.start(args.capture, beside=log)
        after_display_closes = cleanup.enter_context(contextlib.ExitStack())
        display = cleanup.enter_context(contextlib.closing(_open_display(request, args.connect)))
        size = (emulated.rows, emulated.columns) if args.emulate else display.size
        emulator = Emulator(emulated.without_faults(), size=size, log=log.unknown)
        keyboard = Keyboard(emulator, args.backspace, args.arrows, args.key)
        emulator.newline = NEWLINES.get(args.newline, "")
        emulator.keyboard.return_text = RETURNS.get(getattr(args, "return"), "")
        peer: Peer
        if args.connect:
            modem = {n: state == "on" for n in ("dtr", "rts") if (state := getattr(args, n))}
            # The peer's ^S and ^Q are data, unless XON/XOFF is asked for.
            line = request.applied_to(Line(args.connect, flow="none"))
            reconnect = args.reconnect or (False if args.no_reconnect else None)
            peer = Connection(line, emulated.name, size, modem, reconnect)
        else:
            from .command import Command, environment

            variables = cleanup.enter_context(environment(emulated))
            erase = keyboard.erase(display.description)
            # Settings that are not a real line's pace the command's output.
            is_paced = request.emulate and request.has_settings and not request.has_port
            pace = Line(baud=CPM_BAUD) if args.cpm and not args.no_baud else None
            pace = request.applied_to(pace or Line()) if is_paced else pace
            with contextlib.chdir(args.directory) if args.directory else contextlib.nullcontext():
                peer = Command(
                    args.command, variables, size, erase, pace, raw=args.raw, hold=args.hold
                )
        cleanup.callback(peer.close)
        phosphor = phosphor_for(emulated, args.phosphor) if display.abilities.colours else None
        caption = partial(_caption, args, emulator, peer)
        bezel, follows_size = Bezel(caption(), phosphor), not args.emulate
        session = TerminalSession(
            display, peer, emulator, bezel, log, capture, caption, follows_size, args.echo
        )
        delays = partial(_typing_delays, args, emulator, peer)
        with contextlib.suppress(PeerEndedError):
            EscapeMenu(session, keyboard, args.escape, delays, args).run()
            session.erase_menu()
            return 0
        session.draw_final_screen()
        if display.on_alternate_screen and not request.has_port:
            after_display_closes.callback(_print_screen, emulator.frame)
        return peer.exit_status()


def _typing_delays(args: argparse.Namespace, emulator: Emulator, peer: Peer) -> TypingDelays:
    """A paste is paced for all but a command on a modern terminal, unless a delay is given.

    Even with no rate, MBASIC under RunCPM discards what comes while it is busy.
    """
    is_given = args.char_delay is not None or args.line_delay is not None
    return TypingDelays(
        character=(10 if args.char_delay is None else args.char_delay) / 1000,
        line=(100 if args.line_delay is None else args.line_delay) / 1000,
        for_pastes=bool(is_given or args.connect or peer.line or not emulator.description.emulator),
    )


def _print_screen(frame: Frame) -> None:
    """Print the final screen, which may hold an error, since the alternate screen is gone."""
    if text := "\n".join(line.rstrip() for line in frame.lines()).strip("\n"):
        with contextlib.suppress(OSError):  # The window may be gone.
            say(text.replace("\xa0", " "))  # `say` would spell out a no-break space.


def _check_options(args: argparse.Namespace) -> None:
    if args.connect == "":
        raise CrtError(f"--connect is empty; name a device such as {system.EXAMPLE_PORT}")
    if args.connect and args.command:
        raise CrtError("--connect takes the place of a command; give one or the other")
    if args.connect and args.connect == args.port:
        raise CrtError("--connect and --port must differ: one is the machine, one the terminal")
    if re.fullmatch(r"[\w.-]+:\d+", args.connect or "") and not os.path.lexists(args.connect):
        host = args.connect[:100]
        raise CrtError(f"--connect needs socket://{host} for raw bytes, or telnet://{host}")
    if not args.connect and not system.HAS_PTYS:
        raise CrtError("running a command needs a POSIX system; here, use --connect, or WSL")
    if args.directory and args.connect:
        raise CrtError("--directory is for a command, not for --connect")
    if args.directory and not os.path.isdir(args.directory):
        raise CrtError(f"there is no folder {args.directory}; name another with --directory")
    if (args.dtr or args.rts) and not args.connect:
        raise CrtError("--dtr and --rts are for a machine's port; add --connect")
    if args.escape in dict(args.key):
        raise CrtError(
            f"{key_name(args.escape)} opens the menu; to map it, choose another --escape"
        )
    if args.log and args.log == args.capture:
        raise CrtError(f"{args.log} is the log; name another file for --capture")
    if args.raw and args.connect:
        raise CrtError("--raw is for a command; the bytes of --connect are always raw")
    if args.hold and args.connect:
        raise CrtError("--hold is for a command, not for --connect")
    if args.reconnect and not (args.connect or LineRequest.from_args(args).has_port):
        raise CrtError("--reconnect is for a line; add --connect, --port or --serial")


def _open_display(request: LineRequest, connect: str | None) -> Endpoint:
    if connect or (request.emulate and not request.has_port):
        # These settings then describe the peer's line, or the emulated terminal's.
        request = request._replace(baud=None, framing=None, flow=None)
    report = note if request.has_port and request.reconnect else None
    link, description = open_link(request._replace(emulate=None), report, offers_test=True)
    if request.has_port:
        say(f"Showing on {link.line}, as {description.name}.\nCtrl-C here stops it.")
    policy = Policy(
        modem=report is not None,
        verbatim=link.line is None,
        escape_seconds=_escape_seconds(link.line, modem=report is not None),
        report_reconnecting=report,
        keeps_last_row=True,
    )
    controls = controls_on(link, description, absolute=request.absolute, last_cell=True)
    return Endpoint(link, controls, policy)


def _escape_seconds(line: Line | None, *, modem: bool) -> float:
    if line is None:
        return _CONSOLE_ESCAPE_SECONDS
    slack = _NETWORK_ESCAPE_SECONDS if modem or line.is_url else _LINE_ESCAPE_SECONDS
    return slack + 3 * line.byte_seconds


def _caption(args: argparse.Namespace, emulator: Emulator, peer: Peer) -> str:
    if args.emulate:
        caption = caption_for(emulator.description, peer.line)
    elif args.connect:
        caption = f"Connected, {peer.line.baud} baud" if peer.line else "Connected"
    else:
        return ""
    return caption + (f"; {key_name(args.escape)} for the menu" if args.escape else "")
