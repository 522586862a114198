"""The solve subcommand, and the reading of boards that people have typed."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ..crt.opening.command import say
from ..crt.opening.option import Option
from ..crt.textfile import read_text
from ..engine.rules import Dice, SetupError
from ..games import catalog
from ..games.micro import board as micro_board
from ..games.micro.text import format_board, parse_board, parse_cell
from ..games.ricochet.board import COLOURS, SIDE, Puzzle, place_robots, random_puzzle
from ..games.ricochet.rules import CLEAR_ROBOT, NO_TURN
from ..games.ricochet.solver import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Progress, Solution
from ..games.ricochet.solver import solve as solve_puzzle
from ..games.ricochet.text import Diagram, format_diagram, format_moves, parse_diagram
from ..games.tabletop.document import MAX_BOARD_BYTES
from ..games.tabletop.rules import counted

Parsed = TypeVar("Parsed")
RICOCHET_OPTIONS = (
    Option(
        "time_limit", "for the search", float, DEFAULT_SECONDS, "SECONDS", bounds=(0.001, 86400)
    ),
    Option("memory_limit", "for the search", int, DEFAULT_MEGABYTES, "MB", bounds=(1, 10**6)),
    CLEAR_ROBOT,
    NO_TURN,
)


def _read(path: Path, parse: Callable[[str], Parsed]) -> Parsed:
    text = read_text(None if path == Path("-") else path, MAX_BOARD_BYTES)
    try:
        return parse(text)
    except SetupError as error:
        raise SetupError(f"{path}: {error}") from None


def board_text(game: str, path: Path) -> str:
    """Read a board file, and return it in the form that a save holds."""
    return _read(path, catalog.find(game).clean_board)


def solve_micro(args: argparse.Namespace) -> None:
    board = _read(args.board, parse_board)
    start, target = parse_cell(args.start), parse_cell(args.target)
    via = parse_cell(args.via) if args.via else ""
    route = micro_board.shortest_route(board, start, target, via)
    if args.json:
        print(json.dumps({"route": route}))
        return
    say(format_board(board) + "\n")
    if route is None:
        say(f"{target} cannot be reached from {start}{f' via {via}' if via else ''}.")
    else:
        say(f"{counted(len(route) - 1)}: {' '.join(route)}")


def solve_ricochet(args: argparse.Namespace) -> None:
    count = 5 if args.clear_robot else 4
    if args.board is None:
        puzzle = random_puzzle(args.seed, count, not args.no_turn)
    else:
        board, robots, target = _read(args.board, parse_diagram)
        if target is None:
            raise SetupError(
                f"{args.board} names no target; add a line such as 'Target: red at C3'"
            )
        puzzle = Puzzle(
            board, place_robots(board, Dice(0, 0), count, robots), target, not args.no_turn
        )
    solution = _solve_with_progress(puzzle, args.time_limit, args.memory_limit)
    if args.json:
        print(json.dumps(_as_json(puzzle, solution)))
    else:
        say(format_diagram(Diagram(puzzle.board, puzzle.robots, puzzle.target)) + "\n")
        remark = " (The target's robot need not turn.)" if args.no_turn else ""
        say(_in_words(solution) + remark)


def _solve_with_progress(puzzle: Puzzle, seconds: float, megabytes: float) -> Solution:
    """Solve, showing progress on a terminal. Ctrl-C ends the search as a time limit would."""
    proved = 0
    shown = ""

    def report(progress: Progress) -> None:
        nonlocal proved, shown
        proved = progress.lower_bound
        line = f"{proved} moves or more; {progress.positions / 1e6:.1f} million positions"
        if line != shown and sys.stderr.isatty():
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        return solve_puzzle(puzzle, seconds, megabytes, report=report)
    except KeyboardInterrupt:
        if not proved:
            raise
        return Solution(None, optimal=False, lower_bound=proved)
    finally:
        if shown:
            print(f"\r{' ' * (len(shown) + 2)}\r", end="", file=sys.stderr, flush=True)


def _in_words(solution: Solution) -> str:
    limit = f"Stopped at a limit, having proved that it needs {solution.lower_bound} or more."
    if solution.moves is None:
        return "The target cannot be reached." if solution.optimal else limit
    route = f"{counted(len(solution.moves))}: {format_moves(solution.moves)}"
    return route if solution.optimal else f"{route}\nThat may not be the shortest. {limit}"


def _as_json(puzzle: Puzzle, solution: Solution) -> dict[str, Any]:
    moves = solution.moves
    return {
        "walls": [[*divmod(cell, SIDE), side] for cell, side in sorted(puzzle.board.walls)],
        "robots": {COLOURS[n]: divmod(cell, SIDE) for n, cell in enumerate(puzzle.robots)},
        "target": {"colour": puzzle.target.colour, "at": divmod(puzzle.target.cell, SIDE)},
        "moves": None if moves is None else [[COLOURS[robot], way] for robot, way in moves],
        "optimal": solution.optimal,
        "lower_bound": solution.lower_bound,
        "upper_bound": None if moves is None else len(moves),
        "must_turn": puzzle.must_turn,
    }
