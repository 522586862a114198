"""Checking a game's options, from the command line or a save, against their declared types."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from .rules import GivenOptions, SetupError

Options = TypeVar("Options")  # a named tuple or a dataclass

_IN_WORDS: Mapping[object, str] = {
    bool: "true or false",
    str: "text",
    tuple[str, ...]: "a list of texts",
}


class Between(NamedTuple):
    """The inclusive bounds of a numeric option, as in `Annotated[int, Between(1, 99)]`."""

    low: float
    high: float


def option_names(kind: type) -> tuple[str, ...]:
    return tuple(get_type_hints(kind))


def read_options(kind: type[Options], given: GivenOptions) -> Options:
    """Check each given value against its field of `kind`. Raises SetupError."""
    types = get_type_hints(kind, include_extras=True)
    values = {}
    for name, value in given.items():
        if name not in types:
            raise unknown_option(name)
        if wanted := _mismatch(types[name], value):
            raise SetupError(f"the option {name} must be {wanted}")
        values[name] = tuple(value) if isinstance(value, list) else value
    return kind(**values)


def unknown_option(name: str) -> SetupError:
    return SetupError(f"this game has no option {name[:40]}; a newer release may have it")


def _mismatch(wanted: object, value: object) -> str | None:
    """None if `value` has the type `wanted`, and otherwise a description of that type."""
    origin, arguments = get_origin(wanted), get_args(wanted)
    if type(None) in arguments:  # None is a default only. It is never given as a value.
        return _mismatch(arguments[0], value)
    if origin is Literal:
        return None if value in arguments else " or ".join(arguments)
    if origin is Annotated:
        number, (low, high) = arguments
        if isinstance(value, int | float) and type(value) in (int, number) and low <= value <= high:
            return None
        return f"a {'whole ' if number is int else ''}number from {low} to {high}"
    if origin is tuple:
        fits = isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)
    else:
        fits = type(value) is wanted
    return None if fits else _IN_WORDS[wanted]
