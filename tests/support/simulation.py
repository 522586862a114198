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
from tests.support.stepped_thread import SteppedThread

COMMANDS = {"cpm-robots": "robots.cli", "cpm-robots-config": "robots_config.cli"}
_SHORTEST_TURN, _LONGEST_TURN = 0.01, 1.0


def current_program():
    """The Program whose thread calls this, or None in any other thread."""
    thread = threading.current_thread()
    return thread if isinstance(thread, Program) else None


class Pipe(io.TextIOBase):
    """A Program's stdout or stderr. Reading it runs the Program until there is enough to return."""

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


class Program(SteppedThread):
    """One of our commands in simulated time, with the parts of Popen's interface that tests use."""

    def __init__(self, words, env=None, console=None, stdin=""):
        super().__init__(import_module(COMMANDS[words[0]]).main, words[1:])
        self.console = console
        self.stdout, self.stderr = Pipe(), Pipe()
        self.stdout.writer = self.stderr.writer = self
        self._streams = {
            "stdin": io.TextIOWrapper(io.BytesIO(stdin.encode())),
            "stdout": console.tty if console else self.stdout,
            "stderr": console.tty if console else self.stderr,
        }
        self._env = env or {}
        self._skipped = self._turn_seconds = self._turn_ends = self._idle_for = 0.0
        self.run_for(0)

    # Called by the test.

    def run_for(self, seconds):
        if self.ended:
            return
        self._turn_seconds = seconds
        with contextlib.ExitStack() as own_process:
            own_process.enter_context(mock.patch.multiple(sys, **self._streams))
            for name, value in self._env.items():
                own_process.enter_context(_environment_variable(name, value))
            self.resume()

    def until(self, condition, describe=lambda: ""):
        waited = 0
        while not (result := condition()):
            assert waited < PATIENCE, f"timed out\n{describe()}\n{self.stderr.unread}"
            idle_for = math.inf if self.ended else self._idle_for
            turn = min(max(idle_for, _SHORTEST_TURN), _LONGEST_TURN)
            self.run_for(turn)
            waited += turn
        return result

    def wake(self):
        """Let it see the input or the resize that the test has just made."""
        self.run_for(0)
        self._idle_for = 0.0

    def poll(self):
        return self.returncode

    def wait(self):
        self.until(lambda: self.ended)
        return self.returncode

    # Called in the command's thread.

    def now(self):
        return time.thread_time() + self._skipped

    def pause(self, timeout, is_ready=lambda: False):
        """Replaces each of the command's waits, and skips the time that it would take."""
        wakes_at = math.inf if timeout is None else self.now() + timeout
        while True:
            if self.now() >= self._turn_ends:
                is_busy = is_ready() or self.background_threads()
                self._idle_for = 0 if is_busy else wakes_at - self.now()
                self.suspend()
                self._turn_ends = self.now() + self._turn_seconds
            if is_ready() or self.now() >= wakes_at:
                return
            seconds = max(0, min(wakes_at, self._turn_ends) - self.now())
            for thread in self.background_threads()[:1]:
                thread.join(seconds)  # A solver's thread needs real time.
            self._skipped += seconds


@contextlib.contextmanager
def _environment_variable(name, value):
    before, os.environ[name] = os.environ.get(name), str(value)
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


class Simulation:
    """The Programs of one test, with simulated versions of `time.monotonic` and `time.sleep`."""

    def __init__(self, monkeypatch):
        self._programs = []
        monotonic, sleep, test = time.monotonic, time.sleep, threading.current_thread()

        def simulated_monotonic():
            return program.now() if (program := current_program()) else monotonic()

        def simulated_sleep(seconds):
            if program := current_program():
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
            program.terminate()
            program.wait()
