"""The serve subcommand."""

import argparse
import contextlib
import gc
import re
import sys
from functools import partial

from ..crt import CrtError
from ..crt.links.host import system
from ..crt.links.unix_socket import listening_at
from ..crt.opening.command import note
from ..crt.stored import settings
from ..crt.stored.folders import server_pid_file, settings_file
from ..crt.textfile import cause
from ..serve.callers import listen
from ..serve.console import PlainLog, RecentLog, StatusScreen
from ..serve.host_options import HostOptions, read_banner, read_initials
from ..serve.limits import Limits
from ..serve.pid_file import server_lock
from ..serve.server import Server
from ..serve.watched_file import WatchedFile

_LOOPBACK = "127.0.0.1"
_ADDRESS = re.compile(r"(?:(?:\[(?P<bracketed>[^]]+)\]|(?P<host>[^:\s]*)):)?(?P<port>[0-9]{1,5})")
_SWITCH_SECONDS = 0.001  # the longest that the disk's thread can hold the GIL against the loop
_OBJECTS_PER_COLLECTION = 2000


def _parse_address(text: str) -> tuple[str, int]:
    found = _ADDRESS.fullmatch(text.strip())
    if not found or int(found["port"]) > 65535:
        raise CrtError(
            "--telnet takes a port up to 65535, or a host too: 2323, 0.0.0.0:2323, [::1]:2323"
        )
    return found["bracketed"] or found["host"] or _LOOPBACK, int(found["port"])


def _limits(args: argparse.Namespace) -> Limits:
    given = {
        "callers": args.callers,
        "callers_per_address": args.per_address,
        "idle_seconds": args.idle,
        "disk_bytes": args.disk and args.disk * 1_000_000,
    }
    return Limits(**{name: value for name, value in given.items() if value})


def _host_options(args: argparse.Namespace) -> HostOptions:
    banner, initials = args.banner, args.refuse_initials
    return HostOptions(
        args.games,
        not args.no_hints,
        banner and WatchedFile(banner, partial(read_banner, banner)),
        initials and WatchedFile(initials, partial(read_initials, initials)),
    )


def serve(args: argparse.Namespace) -> None:
    address = None if args.telnet is None else _parse_address(args.telnet)
    host_options = _host_options(args)
    watched_settings = WatchedFile(settings_file(), settings.load)
    lines = watched_settings.content.lines
    if not lines and not address and not args.socket:
        raise CrtError(
            "there is nothing to serve; add --telnet 2323 or --socket FILE, or save a line with: "
            "cpm-robots-config use NAME --port DEVICE"
        )
    on_terminal = system.is_terminal(0) and system.is_terminal(1) and not args.log
    console = settings.console_terminal() if on_terminal else None
    with contextlib.ExitStack() as cleanup:
        try:
            cleanup.enter_context(server_lock())
        except OSError as error:  # Games can be played even where nothing can be stored.
            path = server_pid_file()
            note(f"Cannot lock {path}: {cause(error)}. A second server would not be refused.")
        listeners = [cleanup.enter_context(listen(*address))] if address else []
        if args.socket:
            listeners.append(cleanup.enter_context(listening_at(args.socket)))
        recent = RecentLog()
        log = recent if console else cleanup.enter_context(contextlib.closing(PlainLog()))
        cleanup.callback(log, "server", "stopped")
        server = cleanup.enter_context(Server(lines, listeners, _limits(args), log, host_options))
        server.follow_settings(watched_settings)
        if console:
            server.loop.add(StatusScreen(server, console, recent))
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.freeze()  # The objects loaded so far are permanent, so the collector can skip them.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        while True:
            server.loop.step()
