"""Makes the manual's pictures: `python -m tools.screenshots [NAME...]`, by default all of them."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from .camera import display, photograph

PICTURES = Path(__file__).parents[1] / "docs/pictures"


class Shot(NamedTuple):
    """One screenshot: the command to run, the keys to press, and the window to run it in."""

    options: str  # for the program
    keys: tuple[str | float, ...] = ()  # xdotool's names, or seconds to wait
    size: tuple[int, int] = (24, 80)
    window: str = "black"
    term: str = "xterm-256color"
    program: str = "cpm-robots"


_MICRO = "micro --no-intro --seed 1 --least 4 --players Ann,Bob"
_MICRO_ROUTE = "Return", "s", "4", "Return", *"y1y4y5"

SHOTS = {
    "ricochet": Shot(
        "ricochet --no-intro --solo --seed 4 --least 7",
        (3, "p", "y"),
        size=(36, 120),
        window="white",
    ),
    "ricochet-small": Shot(
        "ricochet --no-intro --players Ann,Bob --seed 4",
        ("l", "9", "Return", "s", "5", "Return", 1.5, "Return", "r", "Up", "Right", "b", "Down"),
    ),
    "ricochet-vt100": Shot(
        "ricochet --no-intro --solo --seed 4 --emulate vt100 --baud 115200", ("Down", "Left")
    ),
    "micro": Shot(_MICRO, _MICRO_ROUTE, size=(38, 120)),
    "micro-vt100": Shot(f"{_MICRO} --emulate vt100 --baud 115200", _MICRO_ROUTE, size=(26, 84)),
    "micro-editor": Shot(
        "-c 'cd && exec cpm-robots edit micro mine.txt'",  # The board is saved in a temporary home.
        tuple("w6r1b3g2p5y4b2r1g4w3y"),
        size=(25, 80),
        program="sh",
    ),
    "cpm": Shot("--no-intro --seed 3 --level 5", ("j",)),
    "cyleth": Shot("cyleth --no-intro --seed 1 --level 5", ("j", "j", "f")),
    "menu": Shot("--no-intro --seed 1 --level 3", ("j", "j", "o", "b", "t", "o", "c", "o")),
    "term": Shot(
        "--emulate vt220 --phosphor amber -- dialog --title ' CP/M 2.2 ' --menu 'Drive A:' 12 48 5 "
        "WS.COM WordStar MBASIC.COM BASIC-80 TURBO.COM 'Turbo Pascal' ROBOTS.COM Robots "
        "CONFIG.COM 'Terminal set-up'",
        ("Down", "Down", "Down", "ctrl+bracketright"),
        size=(26, 84),
        program="cpm-robots-term",
    ),
}


def main(names):
    if unknown := [name for name in names if name not in SHOTS]:
        sys.exit(f"There is no shot called {unknown[0]}. There are: {', '.join(SHOTS)}")
    PICTURES.mkdir(exist_ok=True)
    for name in names or SHOTS:
        options, *rest, program = SHOTS[name]
        with display() as env:  # A display each, so that no shot sees another's saves.
            photograph(env, PICTURES / f"{name}.png", [program, *shlex.split(options)], *rest)


if __name__ == "__main__":
    main(sys.argv[1:])
