"""cpm-robots-term in a local window: the CPU time of a flood beside GNU screen's, and a paste."""

import compileall
import contextlib
import os
import random
import select
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import robots
from robots.crt.input.keys import PASTE_END, PASTE_START

from .console import on_pty, read_until
from .term import TERM, WORDS

MB = 1_000_000
FLOOD_BYTES = 5 * MB
RUNS = 3
UTF8 = "env", "LC_ALL=C.UTF-8"
PASTE_BYTES = 100_000
# The command stays, so that its host can be measured. No other text or code has an ampersand.
CAT = "sh", "-c", 'cat "$0"; echo \\&; read _'


class Usage(NamedTuple):
    """What a process has used since it started, without its children."""

    seconds: float  # of CPU time
    elapsed: float
    peak_megabytes: float


def usage_of(process, began):
    folder = Path(f"/proc/{process.pid}")
    nanoseconds = int((folder / "schedstat").read_text().split()[0])
    kilobytes = int((folder / "status").read_text().split("VmHWM:")[1].split()[0])
    return Usage(nanoseconds / 1e9, time.monotonic() - began, kilobytes / 1000)


def prose(size, style=str):
    """Whole lines of 2 to 12 words, each passed through `style`."""
    dice, text = random.Random(1), bytearray()
    while len(text) < size:
        text += " ".join(map(style, dice.choices(WORDS, k=dice.randrange(2, 13)))).encode() + b"\n"
    return bytes(text)


def coloured(word):
    return f"\x1b[{31 + sum(word.encode()) % 7}m{word}\x1b[0m"


def repeated(text):
    """Whole lines of `text`, over and over, up to 5 MB."""
    text = text.replace(b"&", b"+")
    text *= FLOOD_BYTES // len(text) + 1
    return text[: text.index(b"\n", FLOOD_BYTES) + 1]


def loads():
    """Each kind of flood: its name and its text."""
    plain = prose(FLOOD_BYTES)
    yield "plain (target 2)", plain
    yield "a colour on each word (target 8)", prose(FLOOD_BYTES, coloured)
    lines = plain.splitlines()
    paragraphs = (b" ".join(lines[at : at + 12]) + b"\n" for at in range(0, len(lines), 12))
    yield "lines of about 450 characters", b"".join(paragraphs)
    yield "one line of 5 MB", b" ".join(lines) + b"\n"
    yield "tabs between words", plain.replace(b" ", b"\t")
    text = plain.decode()
    yield "UTF-8, accents", repeated(text.replace("e", "é").encode())
    yield "UTF-8, wide characters", repeated(text.replace("o", "漢").encode())
    listing = subprocess.run(["ls", "--color=always", "-lR", "/usr"], capture_output=True).stdout
    yield "ls --color -lR /usr", repeated(listing)


def read_to_marker(master):
    while b"&" not in os.read(master, 65536):
        pass


def ours(path, *options):
    began = time.monotonic()
    with on_pty(*UTF8, TERM, *options, "--", *CAT, path) as (master, process):
        read_to_marker(master)
        return usage_of(process, began)


def gnu_screen(path):
    """Only its server is counted. With -D -m, that is the process which we start."""
    with tempfile.TemporaryDirectory() as sockets:
        screen = *UTF8, f"SCREENDIR={sockets}", "screen", "-q", "-U", "-c", os.devnull
        wait_then_cat = "sh", "-c", 'read _; exec "$@"', "sh", *CAT, path
        with on_pty(*screen, "-D", "-m", *wait_then_cat) as (_, server):
            while not os.listdir(sockets):
                time.sleep(0.01)
            with on_pty(*screen, "-r") as (master, _):
                os.read(master, 65536)
                time.sleep(0.3)  # It discards what is typed while it sets the terminal's modes.
                began = time.monotonic()
                os.write(master, b"\r")
                read_to_marker(master)
                return usage_of(server, began)


def medians(runs):
    return Usage(*map(statistics.median, zip(*runs, strict=True)))


def floods(path):
    print("cat of 5 MB, with start-up, in seconds: ours / screen")
    for name, text in loads():
        path.write_bytes(text)
        pairs = [(ours(path), gnu_screen(path)) for _ in range(RUNS)]
        we, they = map(medians, zip(*pairs, strict=True))
        logged = ours(path, "--log", path.with_name("log")).seconds
        print(
            f"{name:33} CPU {we.seconds:.2f} / {they.seconds:.2f} = "
            f"{we.seconds / they.seconds:.1f}; with --log {logged:.2f}; "
            f"elapsed {we.elapsed:.2f} / {they.elapsed:.2f}"
        )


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
        began, shown = time.monotonic(), b""
        before = usage_of(process, began)
        while b"&" not in shown:
            readable, writable, _ = select.select([master], [master] if unsent else [], [])
            shown = os.read(master, 65536) if readable else b""
            if writable:
                with contextlib.suppress(BlockingIOError):
                    unsent = unsent[os.write(master, unsent) :]
        after = usage_of(process, began)
    assert path.read_bytes() == text, "the paste did not arrive whole"
    return after.seconds - before.seconds, after.elapsed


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
