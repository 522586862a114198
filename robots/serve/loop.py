"""The server's event loop, which gives each task a turn when it has input or is due."""

import math
import queue
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path

from ..crt.links.host import system
from ..crt.links.relay import Mailbox
from .storage import hide_codes

NEVER = math.inf
AT_ONCE = -math.inf
_SLICE_SECONDS = 0.01  # spent on tasks that are due, before input is polled again
_LONGEST_WAIT_SECONDS = 60
_DELAY_AFTER_FAULT_SECONDS = 0.5


class LoopTask(ABC):
    """Something that the loop gives turns to, such as a station, the listener or the lobby."""

    name = "server"  # in the log
    due = AT_ONCE  # the time of its next turn, by `system.clock()`
    readers: Sequence[int] = ()  # descriptors whose input gives it a turn

    @abstractmethod
    def turn(self, now: float, readable: bool) -> None:
        """Do any pending work without blocking, and set `due`, which is NEVER on entry."""

    def wake(self) -> None:
        """Ask for a turn as soon as possible."""
        self.due = min(self.due, system.clock())

    def recover(self) -> None:  # noqa: B027
        """Called when a turn has raised an exception. The task gets another turn shortly."""

    def close(self) -> None:  # noqa: B027
        """Called when the server stops."""


class Loop:
    """A single-threaded event loop, in which an exception in one task does not stop the others."""

    def __init__(self, report: Callable[[str, str], None]) -> None:
        """`report` takes a task's name and what went wrong in it."""
        self._report = report
        self.tasks: dict[LoopTask, None] = {}  # a set that keeps its order
        self._posted: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._wakeup = Mailbox()

    def add(self, task: LoopTask) -> None:
        self.tasks[task] = None

    def remove(self, task: LoopTask) -> None:
        self.tasks.pop(task, None)

    def post(self, action: Callable[[], None]) -> None:
        """Have the loop call `action`. This is the only method that other threads may call."""
        self._posted.put(action)
        self._wakeup.put(b"!")

    def step(self, longest_wait: float = _LONGEST_WAIT_SECONDS) -> None:
        """Wait for input or a deadline, then run posted actions and the tasks that are ready."""
        watched = {reader: task for task in self.tasks for reader in task.readers}
        first = min(map(attrgetter("due"), self.tasks), default=NEVER)
        timeout = max(0, min(first - system.clock(), longest_wait))
        ready = system.wait([self._wakeup.descriptor, *watched], [], timeout)[0]
        if self._wakeup.descriptor in ready:
            self._wakeup.take()
            while not self._posted.empty():
                self._guard("server", self._posted.get())
        for task in dict.fromkeys(watched[reader] for reader in ready if reader in watched):
            self._give_turn(task, readable=True)
        now = system.clock()
        for task in sorted((t for t in self.tasks if t.due <= now), key=attrgetter("due")):
            self._give_turn(task, readable=False)
            if system.clock() > now + _SLICE_SECONDS:
                break

    def _give_turn(self, task: LoopTask, *, readable: bool) -> None:
        if task not in self.tasks:
            return
        task.due = NEVER
        try:
            task.turn(system.clock(), readable)
        except Exception as error:
            self._report(task.name, describe_fault(error))
            self._guard(task.name, task.recover)
            task.due, task.readers = system.clock() + _DELAY_AFTER_FAULT_SECONDS, ()
        else:
            # A task that is always due must queue behind the tasks that were already waiting.
            task.due = max(task.due, system.clock())

    def _guard(self, name: str, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:
            self._report(name, describe_fault(error))

    def close_tasks(self) -> None:
        for task in reversed(list(self.tasks)):
            self._guard(task.name, task.close)
        self.tasks.clear()

    def close(self) -> None:
        self._wakeup.close()


def describe_fault(error: BaseException) -> str:
    """One line for the log: the exception, and the three innermost frames of its traceback."""
    frames = traceback.extract_tb(error.__traceback__)[:-4:-1]
    stack = ", from ".join(f"{Path(p.filename).name}:{p.lineno}" for p in frames)
    return f"fault: {type(error).__name__}: {hide_codes(str(error))[:200]} ({stack})"
