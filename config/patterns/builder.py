"""Building the bytes of a test pattern."""

from typing import Self

from robots.crt.describe.capabilities import OUTPUT
from robots.crt.draw.controls import Controls


class PatternBuilder:
    """Collects the bytes of a test pattern in `data`. Each method adds some, and returns `self`.

    The planner is not used, since a pattern must send exactly the capabilities that it tests.
    """

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.description = controls.description
        self.data = b""

    def write(self, data: bytes) -> Self:
        self.data += data
        return self

    def send(self, capability: str, *values: int) -> Self:
        """Send a capability, if the terminal has it, with as many of the values as it takes."""
        return self.write(self.controls.get(capability, *values[: OUTPUT[capability].parameters]))

    def at(self, row: int, column: int, text: bytes = b"") -> Self:
        """Address the cursor, and write any text there."""
        return self.send("address", max(row, 0), max(column, 0)).write(text)

    def clear(self) -> Self:
        """Clear the screen and home the cursor. Without `clear`, line feeds scroll it empty."""
        if not self.controls.has("clear"):
            return self.write(b"\r\n" * self.description.rows * 2).at(0, 0)
        self.send("clear")
        if self.description.clear_homes:
            return self
        return self.send("home") if self.controls.has("home") else self.at(0, 0)
