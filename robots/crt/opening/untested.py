"""Offering CONFIG's test for a description that was stored without it."""

import subprocess
import sys

from ..describe.description import Description
from ..links.host import system
from .command import agrees, note
from .lines import LineRequest


def offer_test(request: LineRequest, description: Description) -> None:
    """At a keyboard, offer to run the test on the requested line. Otherwise say how to run it.

    CONFIG runs as a process of its own, since no program imports another.
    """
    words = ["test", "--serial"] if request.serial else ["test"]
    for name in ("terminal", "port", "baud", "framing", "flow"):
        if isinstance(value := getattr(request, name), str | int):
            words.append(f"--{name}={value}")
    note(f"{description.name} has never been tested on its terminal.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        note(f"To test it: cpm-robots-config {' '.join(map(system.quote, words))}")
        return
    if agrees("Test it now?", default=True):
        subprocess.run([sys.executable, "-P", "-m", "robots_config", *words], check=False)
