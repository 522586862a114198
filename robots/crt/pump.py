"""The blocking loop's one step: moving bytes between a driver and a link."""

import os
import time
from dataclasses import replace

from .describe.capabilities import DIRECT_COLOURS
from .describe.description import Description
from .draw.controls import Effort
from .draw.painter import Painter
from .driver import LEAD_SECONDS, Driver, controls_for, xoff_applies
from .input.decoder import Decoder
from .input.keys import Event
from .links.host import system
from .links.link import Link


def painter_for(
    link: Link, description: Description, *, absolute: bool = False, last_cell: bool = False
) -> Painter:
    """A painter that uses all that this link and the environment add to the description."""
    # The locale and COLORTERM speak for a window, never for hardware that logged in on a line.
    utf8 = link.utf8 and description.emulator
    if (
        utf8
        and description.colours == 256
        and os.environ.get("COLORTERM") in ("truecolor", "24bit")
    ):
        description = replace(description, output={**DIRECT_COLOURS, **description.output})
    colour = not os.environ.get("NO_COLOR")
    controls = controls_for(
        description,
        link.line,
        colour=colour,
        absolute=absolute,
        utf8=utf8,
        last_cell=last_cell,
    )
    if description.emulator and link.line is None:
        controls.effort = Effort(short_motions=False)  # The search would outlast its saving.
    return Painter(controls, description.usable_size(link.size()))


class Pump:
    def __init__(
        self,
        link: Link,
        description: Description | None = None,
        painter: Painter | None = None,
        *,
        modem: bool = True,
        verbatim: bool = False,
        lead_seconds: float = LEAD_SECONDS,
    ) -> None:
        """`verbatim` is for a keyboard on no line: all that it sends is keys, even ^S and ^Q."""
        line = link.line
        self.link = link
        byte_seconds = line.byte_seconds if line and link.paced else 0.0
        # Closing bytes are sent with no regard for XOFF, so they keep to the character rate.
        self._last_byte_seconds = byte_seconds
        if painter and byte_seconds:
            byte_seconds = painter.controls.byte_seconds
            self._last_byte_seconds = max(byte_seconds, painter.controls.character_seconds)
        self.driver = Driver(
            Decoder(description, line, modem=modem, verbatim=verbatim),
            painter,
            byte_seconds=byte_seconds,
            obey_xoff=not verbatim and xoff_applies(description, line),
            lead_seconds=lead_seconds,
        )

    def send(self) -> int:
        """Send what is due, without waiting, and return how many bytes went."""
        due = self.driver.output(system.clock())
        count = self.link.send(due) if due else 0
        if count:
            self.driver.sent(count, system.clock())
        return count

    def send_last(self, data: bytes) -> None:
        """Send closing bytes now, despite an XOFF, keeping their pace and their pauses."""
        byte_seconds = max(self.driver.byte_seconds, self._last_byte_seconds)
        last = Driver(self.driver.decoder, byte_seconds=byte_seconds)
        last.pause_seconds = self.driver.pause_seconds
        last.write(self.driver.take_rest_of_step() + data)
        time.sleep(self.driver.busy_for(system.clock()))
        now = 0.0  # It counts only the time slept, so a slow write cannot shorten a pause.
        while (deadline := last.output_deadline(now)) is not None:
            time.sleep(deadline - now)
            now = deadline
            due = last.output(now)
            if not self.link.send_all(due):
                return
            last.sent(len(due), now)

    def is_idle(self) -> bool:
        return self.driver.is_idle(system.clock()) and not self.link.held()

    def listen(self, timeout: float | None, *, until_idle: bool = False) -> list[Event]:
        """Wait for input, for the driver's deadline, for a full line to clear, or the timeout."""
        driver, now = self.driver, system.clock()
        deadline = driver.deadline(now)
        if deadline is not None:
            timeout = max(0, deadline - now if timeout is None else min(timeout, deadline - now))
        full = driver.blocked or (not driver.stopped and self.link.held())
        if until_idle and not full and driver.is_idle(now):
            timeout = 0
        return driver.receive(self.link.receive(timeout, full), system.clock())
