"""Checking a game's options, from the command line or a save, against their declarations."""

from collections.abc import Iterable
from types import SimpleNamespace

from ..crt.opening.option import Option
from .rules import GivenOptions, SetupError

__all__ = ["Option", "read_options"]  # Rules, which may not import `crt`, get the record here.


def read_options(declared: Iterable[Option], given: GivenOptions) -> SimpleNamespace:
    """The value of each declared option, as an attribute. Raises SetupError."""
    options = {option.name: option for option in declared}
    for name, value in given.items():
        if name not in options:
            raise SetupError(f"this game has no option {name[:40]}; a newer release may have it")
        if wanted := options[name].mismatch(value):
            raise SetupError(f"the option {name} must be {wanted}")
    return SimpleNamespace(**{name: given.get(name, each.usual) for name, each in options.items()})
