"""What the operating system gives a link: a stream of bytes that never blocks."""

from abc import ABC, abstractmethod


class Channel(ABC):
    """An open device or connection. Reading and writing may raise OSError."""

    # Descriptors to wait on: for input, for an alert, and for room to write.
    reader: int
    waker: int | None = None
    writer: int | None = None
    why_ended = "unplugged or hung up"  # what it means when `read` gives nothing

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
        """Hold the line at space for a moment, and return whether this channel can."""
        return False
