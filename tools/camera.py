"""Screenshots of a command in a real xterm, under Xvfb. It needs xdotool and ImageMagick."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WINDOWS = {"black": ("-bg", "black", "-fg", "gray90"), "white": ("-bg", "white", "-fg", "black")}
SETTLE_SECONDS = 2.0


@contextlib.contextmanager
def _running(*words, **options):
    with subprocess.Popen(words, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def display():
    """The environment for programs on a new X server, with user folders of their own."""
    server = "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"
    with (
        _running(*server, "-screen", "0", "2000x1400x24", stdout=subprocess.PIPE) as process,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,  # A game may still save.
    ):
        yield {
            "DISPLAY": f":{process.stdout.readline().decode().strip()}",
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "LOGNAME": "ann",
            "HOME": home,
        }


def photograph(env, path, words, keys=(), size=(24, 80), window="black", term="xterm-256color"):
    """Run `words`, press `keys` (xdotool's names, or seconds to wait) and save a PNG."""
    xterm = ["xterm", "-title", "camera", "-tn", term, "-geometry", f"{size[1]}x{size[0]}+0+0"]
    xterm += ["-fa", "DejaVu Sans Mono", "-fs", "11", "-b", "8", *WINDOWS[window]]
    with _running(*xterm, "-e", *map(str, words), env=env):
        find = "xdotool", "search", "--sync", "--onlyvisible", "--name", "camera"
        identity = subprocess.check_output(find, env=env, text=True, timeout=30).split()[0]
        subprocess.run(["xdotool", "mousemove", "2", "2"], env=env, check=True)
        for key in (SETTLE_SECONDS, *keys, SETTLE_SECONDS / 2):
            if isinstance(key, str):
                subprocess.run(["xdotool", "key", key], env=env, check=True)
            else:
                time.sleep(key)
        # If the program has ended, its window is gone, and import would wait for a click.
        take = "import", "-window", identity, "-strip", path
        subprocess.run(take, env=env, check=True, timeout=30)
