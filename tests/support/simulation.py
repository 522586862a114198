"""Our commands in the test's own process, on a clock that skips their waiting.

A command has a thread, but takes turns with the test: only one of them runs at a time. Its clock
is the CPU time that it has used plus the time skipped, so a busy machine does not move it.
"""

import contextlib
import io
import math
import os
import subprocess
import sys
import threading
import time
from importlib import import_module
from unittest import mock

from tests.support.screens import PATIENCE

COMMANDS = {"cpm-robots": "robots.cli", "cpm-robots-config": "robots_config.cli"}
_SHORTEST_TURN, _LONGEST_TURN = 0.01, 1.0
_STUCK_SECONDS = 300  # of real time, for one turn


def running():
    """The program whose thread this is, if any."""
    thread = threading.current_thread()
    return thread if isinstance(thread, Program) else None


class Pipe(io.TextIOBase):
    """A program's output. Reading it lets the program run, as a real pipe's reader would."""

    def __init__(self):
        self.unread, self.writer = "", None

    def write(self, text):
        self.unread += text
        return len(text)

    def read(self):
        self.writer.wait()
        text, self.unread = self.unread, ""
        return text

    def readline(self):
        self.writer.until(lambda: "\n" in self.unread or self.writer.poll() is not None)
        line, end, self.unread = self.unread.partition("\n")
        return line + end


class Program(threading.Thread):
    """A command's `main`, with as much of Popen's face as tests look at."""

    def __init__(self, words, env=None, console=None, stdin=""):
        super().__init__(daemon=True)
        self.console, self.returncode = console, None
        self.stdout, self.stderr = Pipe(), Pipe()
        self.stdout.writer = self.stderr.writer = self
        self._streams = {
            "stdin": io.TextIOWrapper(io.BytesIO(stdin.encode())),
            "stdout": console.tty if console else self.stdout,
            "stderr": console.tty if console else self.stderr,
        }
        self._main = import_module(COMMANDS[words[0]]).main
        self._words, self._env = [str(word) for word in words[1:]], env or {}
        self._its_turn, self._tests_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._skipped = self._turn_seconds = self._turn_ends = self._idle_for = 0.0
        self._crash, self._killed = None, False
        self._strangers = set(threading.enumerate())
        self.start()
        self.run_for(0)

    # The test's side.

    def run_for(self, seconds):
        if self.returncode is not None:
            return
        self._turn_seconds = seconds
        with contextlib.ExitStack() as own_process:
            own_process.enter_context(mock.patch.multiple(sys, **self._streams))
            for name, value in self._env.items():
                own_process.enter_context(_variable(name, value))
            self._its_turn.release()
            assert self._tests_turn.acquire(timeout=_STUCK_SECONDS), "the program is stuck"
        if self._crash:
            raise self._crash

    def until(self, condition, describe=lambda: ""):
        waited = 0
        while not (result := condition()):
            assert waited < PATIENCE, f"timed out\n{describe()}\n{self.stderr.unread}"
            turn = min(max(self._idle_for, _SHORTEST_TURN), _LONGEST_TURN)
            self.run_for(turn)
            waited += turn
        return result

    def poke(self):
        """Something has come for it, so it is idle no longer."""
        self.run_for(0)
        self._idle_for = 0.0

    def poll(self):
        return self.returncode

    def wait(self):
        self.until(lambda: self.returncode is not None)
        return self.returncode

    def end(self):
        self._killed = True
        self.wait()

    # The program's side.

    def run(self):
        self._take_turn()
        try:
            self.returncode = self._main(self._words)
        except SystemExit as exit:
            self.returncode = exit.code or 0
        except BaseException as error:
            self.returncode, self._crash = 1, error
        self._idle_for = math.inf
        self._tests_turn.release()

    def now(self):
        return time.thread_time() + self._skipped

    def pause(self, timeout, is_ready=lambda: False):
        """Stands for every wait of the program's."""
        wakes_at = math.inf if timeout is None else self.now() + timeout
        while True:
            if self.now() >= self._turn_ends:
                self._idle_for = 0 if is_ready() or self._helpers() else wakes_at - self.now()
                self._tests_turn.release()
                self._take_turn()
            if is_ready() or self.now() >= wakes_at:
                return
            seconds = max(0, min(wakes_at, self._turn_ends) - self.now())
            for helper in self._helpers()[:1]:
                helper.join(seconds)  # A solver's thread needs real time.
            self._skipped += seconds

    def _helpers(self):
        threads = set(threading.enumerate()) - self._strangers
        return [thread for thread in threads if not isinstance(thread, Program)]

    def _take_turn(self):
        self._its_turn.acquire()
        self._turn_ends = self.now() + self._turn_seconds
        if self._killed:
            self._killed = False
            raise SystemExit(143)


@contextlib.contextmanager
def _variable(name, value):
    before, os.environ[name] = os.environ.get(name), str(value)
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


class Simulation:
    """A test's programs. Once it is installed, they and the test sleep in simulated time."""

    def __init__(self, monkeypatch):
        self._programs = []
        monotonic, sleep, test = time.monotonic, time.sleep, threading.current_thread()

        def simulated_monotonic():
            return program.now() if (program := running()) else monotonic()

        def simulated_sleep(seconds):
            if program := running():
                program.pause(seconds)
            elif threading.current_thread() is test:
                for program in self._programs:
                    program.run_for(seconds)
            else:
                sleep(seconds)

        monkeypatch.setattr(time, "monotonic", simulated_monotonic)
        monkeypatch.setattr(time, "sleep", simulated_sleep)

    def start(self, words, **options):
        self._programs.append(Program(words, **options))
        return self._programs[-1]

    def run(self, words, stdin, env):
        program = self.start(words, stdin=stdin, env=env)
        status = program.wait()
        return subprocess.CompletedProcess(
            words, status, program.stdout.read(), program.stderr.read()
        )

    def close(self):
        for program in self._programs:
            program.end()
