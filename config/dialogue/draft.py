"""The draft: a description while it is being edited."""

from typing import Any

from robots.crt import Description

from ..patterns.checks import companions, provable
from .addressing import Addressing, parse_address


class Draft:
    """A mutable copy of a description, which need not be valid until it is built."""

    def __init__(self, start: Description | None = None) -> None:
        self.fields: dict[str, Any] = dict(vars(start)) if start else {"name": ""}
        self.output = dict(start.output) if start else {"carriage_return": b"\r"}
        self.inherited = dict(start.output) if start else {}
        self.delays = dict(start.delays) if start else {}
        self.keys = dict(start.keys) if start else {}

    @property
    def addressing(self) -> Addressing | None:
        """The parts of the address; None if there is none yet, or if it needs a formula."""
        return parse_address(self.output.get("address", b""))

    def field(self, name: str) -> Any:
        return self.fields[name] if name in self.fields else getattr(Description, name)

    def set_addressing(self, **changes: Any) -> None:
        assert self.addressing is not None
        self.output["address"] = self.addressing._replace(**changes).template()

    def drop(self, capability: str) -> None:
        self.output.pop(capability, None)

    def build(self) -> Description:
        """The description, without any capability whose companions are missing.

        Raises CrtError if it is not valid.
        """
        fields, given = dict(self.fields), set(self.output)
        output = {name: self.output[name] for name in self.output if given >= set(companions(name))}
        if output.get("address", b"").startswith(b"~"):
            fields["unprintable"] = b"~"  # A Hazeltine's sequences begin with a tilde.
        delays = {name: delay for name, delay in self.delays.items() if delay and name in output}
        fields.update(output=output, delays=delays, keys=dict(self.keys))
        return Description(**fields)


def draft_from(parent: Description) -> Draft:
    """An unnamed draft that inherits from `parent` only what a test pattern can prove."""
    draft = Draft(parent.without_emulated_codes())
    draft.fields.update(name="", title="", maker="", aliases=(), notes="", emulator=False)
    draft.keys = {}
    for name in draft.output.keys() - provable(parent):
        draft.drop(name)
    return draft
