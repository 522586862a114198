"""The one loop, which gives each task a turn when it has input or its time has come."""

import math
import queue
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path

from ..crt.links.host import system
from ..crt.links.relay import Mailbox

NEVER = math.inf
AT_ONCE = -math.inf
_SLICE_SECONDS = 0.01  # of timed work, before input is looked for again
_LONGEST_WAIT_SECONDS = 60
_DELAY_AFTER_FAULT_SECONDS = 0.5


class LoopTask(ABC):
    """A station, a listener, or anything else with a deadline. A turn must not block."""

    name = "server"  # in the log
    due = AT_ONCE  # by `system.clock()`; anyone may bring it forward
    readers: Sequence[int] = ()  # descriptors whose input gives it a turn

    @abstractmethod
    def turn(self, now: float, readable: bool) -> None:
        """Do what there is to do, and set `due`, which is NEVER as the turn begins."""

    def recover(self) -> None:  # noqa: B027
        """Its turn has raised an exception. It gets another shortly."""

    def close(self) -> None:  # noqa: B027
        """The server is stopping."""


class Loop:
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
        """Have the loop do something. This is the one method for other threads."""
        self._posted.put(action)
        self._wakeup.put(b"!")

    def step(self, longest_wait: float = _LONGEST_WAIT_SECONDS) -> None:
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
            # One that always has more to do goes behind those that have waited.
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
        self._wakeup.end()
        self._wakeup.close()


def describe_fault(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)[:-4:-1]
    stack = ", from ".join(f"{Path(p.filename).name}:{p.lineno}" for p in frames)
    return f"fault: {type(error).__name__}: {str(error)[:200]} ({stack})"
