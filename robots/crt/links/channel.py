"""What the operating system gives a link: a stream of bytes that never blocks."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from .line import Line

if TYPE_CHECKING:
    import serial


class Channel(ABC):
    """An open device or connection. Reading and writing may raise OSError."""

    # Descriptors to wait on: for input, for an alert, and for room to write.
    reader: int
    waker: int | None = None
    writer: int | None = None
    why_ended = "unplugged or hung up"  # what it means when `read` gives nothing
    port: "serial.SerialBase | None" = None  # through which a serial port's settings are changed
    ignored_settings: tuple[str, ...] = ()  # by pyserial's names; they must not be set on `port`

    @abstractmethod
    def read(self) -> bytes:
        """The input that `reader` announced, or nothing if the other end is gone."""

    @abstractmethod
    def write(self, data: bytes) -> int:
        """Take what fits, and return how much that was."""

    @abstractmethod
    def close(self) -> None:
        """Put back the modes that were found, at once."""

    def alerts(self) -> list[str]:
        """The alerts that `waker` announced."""
        return []

    def queued(self) -> int:
        """The bytes waiting in the driver. Those in a UART or an adapter cannot be seen."""
        return 0

    def discard(self) -> None:  # noqa: B027
        """Drop the bytes waiting in the driver."""

    def send_break(self) -> bool:
        """Hold the line at space for a moment, and return whether this channel can.

        Raises TimeoutError if the port does not do so promptly.
        """
        return False

    def actual_line(self, asked: Line) -> Line:
        """The settings in force, where they can be read. A driver may substitute its own."""
        return asked

    def modem_line(self, name: str) -> bool | None:
        """Whether "dtr" or "rts" is on, or None if there is no such line."""
        return bool(getattr(self.port, name)) if self.port else None
