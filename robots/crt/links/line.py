"""A serial line's settings."""

import os
from dataclasses import dataclass

from ..errors import CrtError

FLOWS = ("xonxoff", "rtscts", "none")


class _Unstated(str):
    """A default flow control. It equals "xonxoff", but can be told from one that was given."""


_USUAL_FLOW = _Unstated("xonxoff")


@dataclass(frozen=True)
class Line:
    """A serial line's settings. `port` is a device or a pyserial URL."""

    port: str = ""
    baud: int = 9600
    framing: str = "8N1"
    flow: str = _USUAL_FLOW

    def __post_init__(self) -> None:
        if isinstance(self.port, os.PathLike):
            object.__setattr__(self, "port", os.fspath(self.port))
        texts = self.port, self.framing, self.flow
        if not isinstance(self.baud, int | float) or not all(isinstance(t, str) for t in texts):
            raise CrtError('a line is written as in Line("/dev/ttyUSB0", 300, "7E1", "none")')
        object.__setattr__(self, "framing", self.framing.upper().replace("-", ""))
        if self.states_flow:
            object.__setattr__(self, "flow", self.flow.lower().replace("/", ""))
        if not 50 <= self.baud <= 4_000_000:
            raise CrtError("the baud rate must be from 50 to 4000000, such as 9600")
        bits, parity, stops = self.framing[:1], self.framing[1:2], self.framing[2:]
        if bits not in ("7", "8") or parity not in tuple("NEOMS") or stops not in ("1", "2"):
            raise CrtError(
                "framing is data bits (7, 8), parity (N, E, O, M, S) "
                "and stop bits (1, 2), as in 8N1"
            )
        if self.flow not in FLOWS:
            raise CrtError(f"flow control must be one of {', '.join(FLOWS)}")

    @property
    def states_flow(self) -> bool:
        """Whether `flow` was given. If not, the terminal's description decides."""
        return not isinstance(self.flow, _Unstated)

    @property
    def is_url(self) -> bool:
        return "://" in self.port

    @property
    def data_bits(self) -> int:
        return int(self.framing[0])

    @property
    def parity(self) -> str:
        return self.framing[1]

    @property
    def has_parity(self) -> bool:
        return self.parity != "N"

    @property
    def stop_bits(self) -> int:
        return int(self.framing[2])

    @property
    def bits_per_character(self) -> int:
        return 1 + self.data_bits + self.has_parity + self.stop_bits

    @property
    def byte_seconds(self) -> float:
        return self.bits_per_character / self.baud

    def __str__(self) -> str:
        return f"{self.port} at {self.baud} baud, {self.framing}, flow {self.flow}"
