"""Sharing one `Controls` among the stations that have the same terminal at the same rate."""

import os
from functools import cache

from ..crt import Description, Line
from ..crt.draw.controls import Controls, Effort
from ..crt.driver import controls_for, flow_for
from ..settings import find_terminal

_MOST_KEPT = 24
# Saving the last few bytes takes longer than the other stations can wait.
_FOR_A_LINE = Effort(longest_tour=120, work_per_span=10)
_FOR_A_SLOW_CALLER = Effort(longest_tour=48, work_per_span=0)
_FOR_A_CALLER = Effort(direct=True)


class ControlsCache:
    """The most recently used `Controls`. Sharing them also shares the sequences that they cache."""

    def __init__(self) -> None:
        self._controls: dict[object, Controls] = {}
        self.find_terminal = cache(find_terminal)  # for the host's lines, never for a caller

    def controls(
        self, description: Description, line: Line | None, *, utf8: bool, remote: bool
    ) -> Controls:
        rate = line and (line.baud, line.bits_per_character, flow_for(description, line))
        # The id cannot be reused, since the controls keep the description alive.
        key = id(description), rate, utf8, remote
        controls = self._controls.pop(key, None)
        if controls is None:
            colour = not os.environ.get("NO_COLOR")
            controls = controls_for(description, line, colour=colour, utf8=utf8)
            for_a_caller = _FOR_A_SLOW_CALLER if line else _FOR_A_CALLER
            controls.effort = for_a_caller if remote else _FOR_A_LINE
        self._controls[key] = controls
        if len(self._controls) > _MOST_KEPT:
            del self._controls[next(iter(self._controls))]
        return controls
