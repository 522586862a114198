"""What every command shares: parsing, printing, errors and the exit status."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from ..crt import CrtError, LineError
from ..crt.errors import printable
from ..crt.links.signals import orderly_exit
from ..games.base import SetupError
from ..records.log import RecordError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CrtError(f"{message}\nSee '{self.prog} --help'.")


class Version(argparse.Action):
    """--version, which looks the number up only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"{parser.prog} {version('cpm-robots')}")
        parser.exit()


def number_between(low: float, high: float, kind: type = int) -> Callable[[str], float]:
    def convert(text: str) -> float:
        with contextlib.suppress(ValueError):
            value: float = kind(text)
            if low <= value <= high:
                return value
        whole = "whole " if kind is int else ""
        raise argparse.ArgumentTypeError(f"must be a {whole}number from {low} to {high}")

    return convert


def say(text: object) -> None:
    """Print a line of text, whatever control codes a name or a file put in it."""
    for line in str(text).split("\n"):
        print(printable(line), flush=True)


def note(text: object) -> None:
    with contextlib.suppress(OSError):  # The terminal may be gone.
        for line in str(text).split("\n"):
            print(printable(line), file=sys.stderr, flush=True)


def run_command(name: str, work: Callable[[], object]) -> int:
    """Run a command, and turn what stops it into a message and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with orderly_exit():
            work()
    except KeyboardInterrupt:
        return 0
    except (CrtError, SetupError, RecordError) as error:
        note(f"{name}: {error}")
        return 1 if isinstance(error, LineError) else 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would complain again at exit
    except OSError as error:
        note(f"{name}: {error.filename or 'output'}: {error.strerror}")
        return 2
    return 0
