"""A description in the making, which may not yet be a valid one."""

from typing import Any

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES, PAIRS

from .addressing import Addressing, analyse


class Draft:
    def __init__(self, start: Description | None = None) -> None:
        self.facts: dict[str, Any] = dict(vars(start)) if start else {"name": ""}
        self.output = dict(start.output) if start else {"carriage_return": b"\r"}
        self.delays = dict(start.delays) if start else {}
        self.keys = dict(start.keys) if start else {}
        self.proved: set[str] = set()  # the checks that it has passed, and what they tried
        # None where the address string does more than a manual's questions can describe.
        self.addressing = analyse(start.output["address"]) if start else Addressing()

    def fact(self, name: str) -> Any:
        return self.facts[name] if name in self.facts else getattr(Description, name)

    def readdress(self, **changes: Any) -> None:
        assert self.addressing is not None
        self.addressing = self.addressing._replace(**changes)
        self.output["address"] = self.addressing.template()

    def drop(self, capability: str) -> None:
        self.output.pop(capability, None)

    def build(self) -> Description:
        """Raises CrtError if it is not valid."""
        output, facts = dict(self.output), dict(self.facts)
        if "plain" not in output:
            for attribute in ATTRIBUTES:
                output.pop(attribute, None)
        for first, second in PAIRS:
            if first not in output or second not in output:
                output.pop(first, None)
                output.pop(second, None)
        if output.get("address", b"").startswith(b"~"):
            facts["unprintable"] = b"~"
        delays = {name: delay for name, delay in self.delays.items() if delay and name in output}
        facts.update(output=output, delays=delays, keys=dict(self.keys))
        return Description(**facts)
