"""cpm-robots-term in a local window: the CPU time of a flood beside GNU screen's, and a paste."""

import compileall
import contextlib
import os
import random
import select
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import robots
from robots.crt.input.keys import PASTE_END, PASTE_START

from .console import on_pty, read_until
from .term import TERM, WORDS

MB = 1_000_000
RUNS = 3
PASTE_BYTES = 100_000
# The command stays, so that its host can be measured. No other text or code has an ampersand.
CAT = "sh", "-c", 'cat "$0"; echo \\&; read _'


class Usage(NamedTuple):
    """What a process has used since it started, without its children."""

    seconds: float
    peak_megabytes: float


def usage_of(process):
    folder = Path(f"/proc/{process.pid}")
    nanoseconds = int((folder / "schedstat").read_text().split()[0])
    kilobytes = int((folder / "status").read_text().split("VmHWM:")[1].split()[0])
    return Usage(nanoseconds / 1e9, kilobytes / 1000)


def prose(size, style=str):
    """Whole lines of 2 to 12 words, each passed through `style`."""
    dice, text = random.Random(1), bytearray()
    while len(text) < size:
        text += " ".join(map(style, dice.choices(WORDS, k=dice.randrange(2, 13)))).encode() + b"\n"
    return bytes(text)


def coloured(word):
    return f"\x1b[{31 + sum(word.encode()) % 7}m{word}\x1b[0m"


def read_to_marker(master):
    while b"&" not in os.read(master, 65536):
        pass


def ours(path, *options):
    with on_pty(TERM, *options, "--", *CAT, path) as (master, process):
        read_to_marker(master)
        return usage_of(process)


def gnu_screen(path):
    """Only its server is counted. With -D -m, that is the process which we start."""
    with tempfile.TemporaryDirectory() as sockets:
        screen = "env", f"SCREENDIR={sockets}", "screen", "-q", "-c", os.devnull
        wait_then_cat = "sh", "-c", 'read _; exec "$@"', "sh", *CAT, path
        with on_pty(*screen, "-D", "-m", *wait_then_cat) as (_, server):
            while not os.listdir(sockets):
                time.sleep(0.01)
            with on_pty(*screen, "-r") as (master, _):
                os.read(master, 65536)
                time.sleep(0.3)  # It discards what is typed while it sets the terminal's modes.
                os.write(master, b"\r")
                read_to_marker(master)
                return usage_of(server)


def floods(path):
    print("CPU seconds for cat of 5 MB, with start-up: ours / screen, and ours over screen")
    loads = {
        "plain": (str, "(target 2)"),
        "a colour on each word": (coloured, "(target 8)"),
    }
    for name, (style, target) in loads.items():
        path.write_bytes(prose(5 * MB, style))
        pairs = [(ours(path).seconds, gnu_screen(path).seconds) for _ in range(RUNS)]
        we, they = map(statistics.median, zip(*pairs, strict=True))
        logged = ours(path, "--log", path.with_name("log")).seconds
        print(f"{name:22}{we:6.2f} /{they:5.2f}{we / they:6.2f} {target}; with --log {logged:.2f}")


def memory(path):
    text, peaks = prose(5 * MB // 2) + prose(5 * MB // 2, coloured), []
    for copies in (1, 10):
        path.write_bytes(text * copies)
        peaks.append(ours(path).peak_megabytes)
    print("peak memory after 5 MB and 50 MB: {:.1f} and {:.1f} MB".format(*peaks))


def paste(path, *, marked):
    """The CPU time and the elapsed time until cat, with the pty's echo on, has stored a paste."""
    text = prose(PASTE_BYTES)
    typed = text.replace(b"\n", b"\r")
    unsent = (PASTE_START + typed + PASTE_END if marked else typed) + b"\x04"
    store = "sh", "-c", 'echo ready; cat > "$0"; echo \\&; read _', path
    with on_pty(TERM, "--", *store) as (master, process):
        read_until(master, b"ready")
        os.set_blocking(master, False)
        before, began, shown = usage_of(process).seconds, time.monotonic(), b""
        while b"&" not in shown:
            readable, writable, _ = select.select([master], [master] if unsent else [], [])
            shown = os.read(master, 65536) if readable else b""
            if writable:
                with contextlib.suppress(BlockingIOError):
                    unsent = unsent[os.write(master, unsent) :]
        times = usage_of(process).seconds - before, time.monotonic() - began
    assert path.read_bytes() == text, "the paste did not arrive whole"
    return times


def pastes(path):
    for name, marked in (("bracketed", True), ("unmarked", False)):
        runs = [paste(path, marked=marked) for _ in range(RUNS)]
        used, elapsed = map(statistics.median, zip(*runs, strict=True))
        print(f"{name} paste of 100 KB: {used:.2f} s of CPU, {elapsed:.2f} s in all (target 0.5)")


def main():
    if not shutil.which("screen"):
        raise SystemExit("install screen for this benchmark")
    compileall.compile_dir(Path(robots.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        for measure in (floods, memory, pastes):
            measure(Path(folder, "text"))
