"""The server under load, on loopback and ptys. It reads /proc, so it needs Linux.

Each player is in round 5 of ROBOTS, with 12 robots, and in turn stands and takes that back, so that
every key moves them all. After 20 keys it goes through the menu, the question about leaving and
the instructions to a new game, which is four whole screens. A key's time runs to the first byte of
its answer.
"""

import contextlib
import heapq
import os
import random
import re
import selectors
import socket
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

from robots.crt import Line
from robots.crt.stored import settings
from robots.crt.stored.folders import settings_file

from .console import GAME

LINES = (("vt100", 19200), ("vt100", 9600), ("adm3a", 9600), ("vt52", 1200))
TERMINALS = ("xterm-256color", "xterm-256color", "xterm", "vt100")
CALLERS, CALLS = 100, 2000
SECONDS, KEY_SECONDS, TURNS = 30, 0.5, 10
TO_ROUND_5 = b" +bbbda"  # the menu, the options, round 5, practice, start
# DO ECHO, DO SGA, DO BINARY, WILL TTYPE, WILL NAWS, and a size of 80 by 24.
_AGREED = bytes.fromhex("fffd01 fffd03 fffd00 fffb18 fffb1f fffa1f00500018fff0")
_ECHO = """
import selectors, socket
watch = selectors.DefaultSelector()
listener = socket.create_server(("127.0.0.1", 0), backlog=128)
print("listening on port", listener.getsockname()[1], flush=True)
watch.register(listener, selectors.EVENT_READ)
while True:
    for key, _ in watch.select():
        if key.fileobj is listener:
            watch.register(listener.accept()[0], selectors.EVENT_READ)
        else:
            key.fileobj.send(key.fileobj.recv(4096))
"""


def dial(port, terminal="xterm-256color"):
    call = socket.create_connection(("127.0.0.1", port), timeout=30)
    call.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    call.sendall(_AGREED + b"\xff\xfa\x18\0" + terminal.encode() + b"\xff\xf0")
    return call


def read_until(call, text):
    data = b""
    while text not in data:
        piece = call.recv(65536)
        if not piece:
            raise ConnectionError(f"the server hung up after {data[-200:]!r}")
        data += piece


def begin(call, keys=TO_ROUND_5, shown=b"Round"):
    read_until(call, b"Press")
    call.sendall(keys)
    read_until(call, shown)
    return call


class Player:
    """A simulated player on one descriptor, with an endless sequence of keys."""

    def __init__(self, descriptor, seed):
        self.descriptor, self._random = descriptor, random.Random(seed)
        self._next = self._turns(self._random.randrange(1, TURNS))
        self.pressed_at = None

    def _turns(self, count):
        return [key for _ in range(count) for key in (b"5", b"z")]

    def key(self):
        self._next = self._next or [b"o", b"a", b"x", b"q", *self._turns(TURNS)]
        return self._next.pop(0)


def press_keys(descriptors, seconds):
    """Every key's time, in seconds. A key that got no answer before the next has all its wait."""
    players = [Player(descriptor, seed) for seed, descriptor in enumerate(descriptors)]
    watch, times, began = selectors.DefaultSelector(), [], time.perf_counter()
    for player in players:
        watch.register(player.descriptor, selectors.EVENT_READ, player)
    generator = random.Random(0)
    due = [(began + generator.random() * KEY_SECONDS, n) for n in range(len(players))]
    heapq.heapify(due)
    warm = began + 2
    while (now := time.perf_counter()) < warm + seconds:
        for key, _ in watch.select(max(0, due[0][0] - now)):
            player = key.data
            if not os.read(player.descriptor, 65536):
                raise ConnectionError("the server hung up on a player")
            if player.pressed_at and player.pressed_at > warm:
                times.append(time.perf_counter() - player.pressed_at)
            player.pressed_at = None
        if due[0][0] <= (now := time.perf_counter()):
            at, number = due[0]
            heapq.heapreplace(due, (at + KEY_SECONDS, number))
            player = players[number]
            if player.pressed_at and player.pressed_at > warm:
                times.append(now - player.pressed_at)
            os.write(player.descriptor, player.key())
            player.pressed_at = now
    watch.close()
    return sorted(times)


def flood(port, stop):
    """As fast as the server takes it, calling again whenever it is cut off."""
    noise = random.Random(1).randbytes(65536).translate(None, b"\x03q")
    while not stop.is_set():
        with contextlib.suppress(OSError), dial(port) as call:
            call.settimeout(0.5)
            while not stop.is_set():
                with contextlib.suppress(TimeoutError):
                    call.send(noise)
        stop.wait(0.1)


def never_read(port, stop):
    while not stop.is_set():
        with contextlib.suppress(OSError), dial(port) as call:
            call.sendall(b" aq")
            while not stop.wait(0.05):
                call.sendall(b"\x12")


def ask_for_hints(port, stop):
    """In turn, in round 30 of ROBOTS and for today's Ricochet puzzle after a wrong move."""
    while not stop.is_set():
        for opening, asking in ((b" +bbbbbbba", b" a"), (b" tq", b"a8a4a2a6")):
            with contextlib.suppress(OSError), dial(port) as call:
                read_until(call, b"Press")
                call.sendall(opening)
                call.setblocking(False)
                for key in (asking * 25)[:25]:
                    stop.wait(0.2)
                    call.sendall(bytes([key]))
                    with contextlib.suppress(BlockingIOError):
                        call.recv(1 << 20)


def process_and_children(pid):
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(int(child) for some in children for child in some)]


def megabytes(pids, field):
    texts = (Path(f"/proc/{pid}/status").read_text() for pid in pids)
    return sum(int(re.search(rf"{field}:\s*(\d+)", text)[1]) for text in texts) * 1024 / 1e6


def processor_seconds(pid):
    """How long its loop has run, and how long it has been ready with no core free."""
    running, waiting, _ = Path(f"/proc/{pid}/schedstat").read_text().split()
    return int(running) / 1e9, int(waiting) / 1e9


def summary(times):
    within = sum(each <= 0.05 for each in times) / len(times)
    median, high = statistics.median(times) * 1000, times[len(times) * 95 // 100] * 1000
    return f"{len(times)} keys, median {median:.1f} ms, 95% {high:.1f} ms, {within:.1%} in 50 ms"


@contextlib.contextmanager
def running(*words):
    """Start a server, and yield its process id and the port that it prints."""
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = next(int(line.split()[-1]) for line in process.stdout if "listening" in line)
            threading.Thread(target=_print_faults, args=(process.stdout,), daemon=True).start()
            yield process.pid, port
        finally:
            process.terminate()
            process.wait()


def _print_faults(log):
    with contextlib.suppress(ValueError):
        for line in log:
            if "fault" in line:
                print(line, end="")


@contextlib.contextmanager
def server(kinds=LINES):
    with contextlib.ExitStack() as cleanup:
        ptys = [os.openpty() for _ in kinds]
        for descriptor in (end for pair in ptys for end in pair):
            cleanup.callback(os.close, descriptor)
        lines = (
            settings.SavedLine(Line(os.ttyname(slave), baud), terminal)
            for (_, slave), (terminal, baud) in zip(ptys, kinds, strict=True)
        )
        settings.save(settings.Settings({}, tuple(lines)))
        cleanup.callback(settings_file().unlink)
        room = "--callers", "110", "--per-address", "110"
        pid, port = cleanup.enter_context(running(GAME, "serve", "--telnet", "0", *room))
        yield pid, port, [master for master, _ in ptys]


def echo_baseline():
    with contextlib.ExitStack() as calls, running(sys.executable, "-c", _ECHO) as (_, port):
        address = "127.0.0.1", port
        players = [calls.enter_context(socket.create_connection(address)) for _ in range(104)]
        print("A bare echo:", summary(press_keys([each.fileno() for each in players], 5)))


def load(title, abusers):
    with server() as (pid, port, masters), contextlib.ExitStack() as cleanup:
        for master in masters:
            os.read(master, 1)
            os.write(master, TO_ROUND_5)
        calls = [
            cleanup.enter_context(begin(dial(port, TERMINALS[number % len(TERMINALS)])))
            for number in range(CALLERS)
        ]
        stop = threading.Event()
        for abuser in abusers:
            thread = threading.Thread(target=abuser, args=(port, stop))
            thread.start()
            cleanup.callback(thread.join)
        cleanup.callback(stop.set)
        began, before = time.perf_counter(), processor_seconds(pid)
        times = press_keys([*masters, *(call.fileno() for call in calls)], SECONDS)
        took, after = time.perf_counter() - began, processor_seconds(pid)
        ran, waited = ((new - old) / took for old, new in zip(before, after, strict=True))
        everyone = process_and_children(pid)
        print(f"{title}: {summary(times)}")
        peak = megabytes(everyone, "VmHWM")
        print(f"  The loop ran for {ran:.0%} of the time, and waited for a core for {waited:.0%}.")
        print(f"  {len(everyone)} processes, {peak:.0f} MB at their peaks")


def many_calls():
    # Lines in attract mode would go on filling their caches for some minutes.
    with server(kinds=()) as (pid, port, _):
        for number in range(1, CALLS + 1):
            with begin(dial(port), b" aq 5") as call:
                if number % 2:  # Half leave properly, and half just vanish.
                    call.sendall(b"\x03")
                    read_until(call, b"Goodbye")
            if number % (CALLS // 4) == 0:
                time.sleep(0.5)
                descriptors = len(os.listdir(f"/proc/{pid}/fd"))
                memory = megabytes([pid], "VmRSS")
                print(f"After {number} calls: {memory:.1f} MB, {descriptors} descriptors")


def main():
    echo_baseline()
    load(f"{len(LINES)} lines and {CALLERS} callers", [])
    load("With a flood, a deaf caller and hard hints", [flood, never_read, ask_for_hints])
    many_calls()
