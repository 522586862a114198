"""cpm-robots-term beside GNU screen and tmux: line time, a flood, echo and idling."""

import contextlib
import os
import random
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyte

from robots.crt import Line, find
from robots.crt.pacer import controls_for

from .console import on_pty

TERM = str(Path(sys.executable).with_name("cpm-robots-term"))
TERMINALS = ("vt100", "tvi950", "vt52", "adm3a")
TARGET = 1.05  # of GNU screen's line time
LINE = Line(baud=9600)
HOSTS = ("ours", "screen", "tmux")
WORDS = "the robots step towards you and a mine kills whatever touches it in every round".split()  # noqa: SIM905
SHELL = "env", "PS1=$ ", "sh"
QUIET_SECONDS = 0.4
ESC = "\x1b"


def write_text(path):
    dice = random.Random(1)
    lines = (" ".join(dice.choices(WORDS, k=dice.randrange(2, 13))) for _ in range(300))
    path.write_text("".join(f"{line[:72]}\n" for line in lines))


def scripts(text):
    """Each program's command, and its keys in the bursts that a person would type."""
    edits = "5j", "dd", "w", "x", "dw", "ione ", ESC, "oa new line", ESC, "u", "3j", "yy", "p", "J"
    scrolls = "\x05", "\x05", "\x19", "\x04", "\x04", "\x15"
    return {
        "less": (["less", text], [*"j" * 12, *"  ", *"k" * 6]),
        "vim": (["vim", "-u", "NONE", "-N", "-n", "-i", "NONE", text], [*edits, *scrolls]),
        "sh": (SHELL, ["cd /\r", *(f"head -{n} {text}\r" for n in (9, 12, 7)), "echo done\r"]),
    }


@contextlib.contextmanager
def hosted(host, term, words, folder):
    """`words` running in `host`, on a terminal at 9600 baud."""
    socket = Path(tempfile.mkdtemp(dir=folder))
    tmux = ["tmux", "-S", str(socket / "s")]
    screen = ["env", f"SCREENDIR={socket}", "screen"]
    start, stop = {
        "ours": ([TERM, "--baud", "9600", "--"], None),
        "screen": ([*screen, "-q", "-c", os.devnull], [*screen, "-X", "quit"]),
        "tmux": ([*tmux, "-f", str(Path(folder, "tmux.conf")), "new"], [*tmux, "kill-server"]),
    }[host]
    line = "sh", "-c", 'stty 9600; exec "$@"', "sh", "env", "LC_ALL=C", "LESS=", "LESSHISTFILE=-"
    with on_pty(*line, *start, *map(str, words), term=term) as (master, process):
        try:
            yield master, process
        finally:
            if stop:
                subprocess.run(stop, capture_output=True, check=False)


def until_quiet(master, patience=5):
    """What arrives until nothing has for a while."""
    data = b""
    while select.select([master], [], [], QUIET_SECONDS if data else patience)[0]:
        data += os.read(master, 65536)
    return data


def settle(master):
    """Let the first screen and any caption on it pass."""
    while until_quiet(master, patience=4):
        pass


def line_time(host, term, words, keys, folder):
    """In seconds. Each of these terminals has a fill character, so every delay is sent as bytes."""
    controls = controls_for(find(term), LINE)
    assert not controls.pause_seconds, f"pauses on {term} would not be counted"
    with hosted(host, term, words, folder) as (master, _):
        settle(master)
        data = b""
        for burst in keys:
            os.write(master, burst.encode())
            data += until_quiet(master, patience=1.5)
    return len(data) * (controls if host == "ours" else LINE).byte_seconds


def line_times(folder):
    text = Path(folder, "text")
    write_text(text)
    Path(folder, "tmux.conf").write_text("set -g status off\nset -s escape-time 50\n")
    print("seconds of line time at 9600 baud, with fill: ours / screen / tmux, ours over each")
    with ThreadPoolExecutor(len(HOSTS) * 3) as pool:  # They mostly wait.
        for term in TERMINALS:
            runs = {
                name: [pool.submit(line_time, host, term, *script, folder) for host in HOSTS]
                for name, script in scripts(text).items()
            }
            times = {name: [future.result() for future in run] for name, run in runs.items()}
            times["all"] = [sum(column) for column in zip(*times.values(), strict=True)]
            for name, (ours, screen, tmux) in times.items():
                print(
                    f"{term:7}{name:5}{ours:7.3f} /{screen:7.3f} /{tmux:7.3f}"
                    f"{ours / screen:6.2f}{ours / tmux:6.2f}",
                    f"(target {TARGET} of screen)" * (name == "all"),
                    flush=True,
                )


class Watcher:
    """A VT100 at 9600 baud: it takes bytes no faster than that."""

    def __init__(self, master):
        self.master, self.screen = master, pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)

    def wait(self, condition, patience=20):
        """Whether the condition came to hold."""
        deadline = time.monotonic() + patience
        while not condition():
            if time.monotonic() > deadline:
                return False
            if select.select([self.master], [], [], 0.01)[0]:
                data = os.read(self.master, 16)
                self._stream.feed(data.replace(b"\0", b""))
                time.sleep(len(data) / 960)
        return True

    def shows(self, text):
        return lambda: any(line.startswith(text) for line in self.screen.display)


def seconds(watcher, condition):
    began = time.monotonic()
    return f"{time.monotonic() - began:.2f} s" if watcher.wait(condition) else "over 20 s"


def flood(host, folder):
    ended, stopped = Path(folder, f"{host}-ended"), Path(folder, f"{host}-stopped")
    with hosted(host, "vt100", SHELL, folder) as (master, _):
        settle(master)
        watcher = Watcher(master)
        os.write(master, f"seq 200000; touch {ended}\r".encode())
        last = [str(number) for number in range(199978, 200001)]
        final = "never, as the program was held up for over 60 s"
        if watcher.wait(ended.exists, 60):
            final = seconds(
                watcher, lambda: [r.strip() for r in watcher.screen.display[:23]] == last
            )
    with hosted(host, "vt100", SHELL, folder) as (master, _):
        settle(master)
        watcher = Watcher(master)
        os.write(master, f"trap 'touch {stopped}' INT; seq 99999999\r".encode())
        watcher.wait(lambda: False, 2)
        os.write(master, b"\x03")
        interrupted = seconds(watcher, stopped.exists)
    print(f"{host:7}final screen after the program's end: {final}; Ctrl-C acts in {interrupted}")


def cpu_ticks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")")[-1].split()
    return int(fields[11]) + int(fields[12])


def echo_time(master):
    times = []
    for _ in range(60):
        began = time.perf_counter()
        os.write(master, b"x")
        os.read(master, 65536)
        times.append(time.perf_counter() - began)
        while select.select([master], [], [], 0.05)[0]:
            os.read(master, 65536)
    return statistics.median(times) * 1000


def echo_and_idle(folder):
    with on_pty("cat") as (master, _):
        bare = echo_time(master)
    with on_pty(TERM, "--", "cat") as (master, process):
        settle(master)
        print(f"added to a key's echo: {echo_time(master) - bare:.1f} ms (target 5)", end="")
        before = cpu_ticks(process)
        time.sleep(5)
        idle = (cpu_ticks(process) - before) / os.sysconf("SC_CLK_TCK") / 5
    for host in HOSTS[1:]:
        with hosted(host, "xterm", ["cat"], folder) as (master, _):
            settle(master)
            print(f", {host} {echo_time(master) - bare:.1f}", end="")
    print(f"\nidle: {idle:.1%} CPU (target 0)")


def main():
    if absent := [tool for tool in ("screen", "tmux", "less", "vim") if not shutil.which(tool)]:
        raise SystemExit(f"install {', '.join(absent)} for this benchmark")
    with tempfile.TemporaryDirectory() as folder:
        line_times(folder)
        print("\nseq 200000 on a VT100 at 9600 baud (target: within 3 s)")
        for host in HOSTS:
            flood(host, folder)
        echo_and_idle(folder)
