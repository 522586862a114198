"""The replay subcommand."""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ..crt.opening.command import note
from ..crt.opening.terminals import open_terminal
from ..crt.stored.files import descriptor_of, store
from ..crt.widgets.scene import Scene
from ..engine.savefile import StoredFileError
from ..engine.saves import all_games, stored_at
from ..games import catalog
from ..menu.replay import Recording, asciicast, start_replay

_LONGEST_HEADER = 1024


def replay(args: argparse.Namespace) -> None:
    path = args.file or next(filter(catalog.was_played, all_games()), None)
    if path is None:
        raise StoredFileError("there is no saved game; start one with: cpm-robots")
    recording = Recording(path)
    for warning in recording.match.warnings:
        note(warning)
    if args.cast:
        _export(asciicast(recording, args.speed), args.cast)
        return
    with open_terminal(args) as terminal:
        scenes: list[Scene] = []
        start_replay(terminal, scenes, recording, args.speed, may_wait=True)
        terminal.run(scenes)


def _export(lines: Iterable[str], path: Path) -> None:
    if path != Path("-") and (stored := stored_at(path)):
        raise StoredFileError(f"--cast would overwrite {stored}; choose another file than {path}")
    if path == Path("-") or _is_standard_output(path):
        for line in lines:
            print(line)
    elif _holds_something_else(path):
        raise StoredFileError(f"{path} is not an earlier recording; --cast replaces nothing else")
    else:
        store(path, "".join(f"{line}\n" for line in lines))


def _holds_something_else(path: Path) -> bool:
    """Whether it is a file with anything in it but one of our recordings."""
    if descriptor_of(path) is not None or not os.path.isfile(path) or not path.stat().st_size:
        return False
    with path.open("rb") as file, contextlib.suppress(ValueError, RecursionError):
        match json.loads(file.readline(_LONGEST_HEADER)):
            case {"version": 2, "title": title}:
                return title not in [game.title for game in catalog.games()]
    return True


def _is_standard_output(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False
