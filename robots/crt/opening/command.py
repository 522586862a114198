"""What every command shares: parsing, printing, errors and the exit status."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from ..errors import CrtError, LineError, printable
from ..links.host import system
from ..links.signals import orderly_exit


class UnfinishedError(Exception):
    """A valid command could not be carried through. The exit status is 1."""


class CommandParser(argparse.ArgumentParser):
    """An argument parser that raises its errors, so that `run_command` reports them."""

    help_command = ""  # what an error advises, if not the program's plain --help

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file, flush=True)  # argparse ignores errors

    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        # Before Python 3.13, argparse turns this value into an empty list, and has no public hook.
        if action.nargs is None and arg_strings == ["--"]:
            raise argparse.ArgumentError(action, "expected one argument")
        return super()._get_values(action, arg_strings)

    def error(self, message: str) -> NoReturn:
        help_command = self.help_command or f"{self.prog} --help"
        raise CrtError(f"{message}\nSee '{help_command}'.")


class VersionAction(argparse.Action):
    """The action of --version. It looks the version up only when used, because that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"{parser.prog} {version('cpm-robots')}", flush=True)
        parser.exit()


def say(text: object) -> None:
    """Print to stdout, making harmless any control characters that a name or a file supplied."""
    lines = str(text).split("\n")
    print("\n".join(line if line.isprintable() else printable(line) for line in lines), flush=True)


def note(text: object) -> None:
    """Print to stderr, as `say` does to stdout."""
    with contextlib.suppress(OSError):  # The terminal may be gone.
        for line in str(text).split("\n"):
            print(printable(line), file=sys.stderr, flush=True)


def agrees(question: str, *, default: bool) -> bool:
    """Ask for yes or no on stderr. Return alone gives the default, and the end of input is no."""
    print(f"{question} ({'Y/n' if default else 'y/N'}) ", end="", file=sys.stderr, flush=True)
    answer = b""
    try:
        answer = sys.stdin.buffer.readline()  # As bytes, so that no answer fails to decode.
    finally:
        if not answer.endswith(b"\n"):
            note("")
    return answer.strip().lower() in (b"y", b"yes") or (default and answer.isspace())


def report(program: str, error: Exception) -> int:
    """Print an error, and return its exit status."""
    note(f"{program}: {error}")
    return 1 if isinstance(error, LineError | UnfinishedError) else 2


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # The stream was closed at start-up. Occupy its descriptor's number, so that a save or
            # a port does not get that number and receive stray output.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=system.STREAM_ENCODING, errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Discard output that cannot be flushed, or Python would retry at exit and return 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


def run_command(name: str, work: Callable[[], object], *errors: type[Exception]) -> int:
    """Run a command, and turn what stops it into a message and an exit status.

    `errors` are the program's own exceptions for a wrong call or a bad file.
    """
    _prepare_streams()
    expected: tuple[type[Exception], ...] = (CrtError, UnfinishedError, *errors)
    try:
        with orderly_exit():
            work()
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 0
    except expected as error:
        return report(name, error)
    except OSError as error:
        if system.is_broken_pipe(error):
            return 0
        note(f"{name}: {error.filename or 'output'}: {error.strerror}")
        return 2
    finally:
        _drop_unwritable_output()
    return 0
