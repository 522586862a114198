"""Reading a port's name: a device, or one of pyserial's URLs, whose own errors are tracebacks."""

import contextlib
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

import serial

from ..errors import CrtError, LineError
from .host import system

TELNET_FORM = "telnet://HOST[:PORT]"  # not one of pyserial's; telnet.py opens it
_LONGEST = 1024
_LOGGING = "debug|info|warning|error"
_ANYTHING = ".*"
# Each URL's options, with the pattern of their values.
_OPTIONS = {
    "socket": {"logging": _LOGGING},
    "rfc2217": {
        "logging": _LOGGING,
        "ign_set_control": _ANYTHING,
        "poll_modem": _ANYTHING,
        "timeout": r"(?=.*[1-9])(\d{1,4}(\.\d*)?|\.\d+)",
    },
    "loop": {"logging": _LOGGING},
    "spy": {"file": r"[^\0]+", "color": _ANYTHING, "raw": _ANYTHING, "all": _ANYTHING},
    "alt": {"class": "Serial|PosixPollSerial|VTIMESerial"},
    "hwgrep": {"n": r"[2-9]|[1-9]\d{1,3}", "skip_busy": _ANYTHING},
}
_FORMS = {
    "socket": "socket://HOST:PORT",
    "rfc2217": "rfc2217://HOST:PORT[?ign_set_control][&poll_modem][&timeout=SECONDS]",
    "loop": "loop://",
    "spy": "spy://DEVICE[?file=LOG][&color][&raw]",
    "alt": "alt://DEVICE[?class=PosixPollSerial]",
    "hwgrep": "hwgrep://PATTERN[&n=2][&skip_busy]",
}


class AddressError(LineError):
    """A port's name that can never work, so that there is no use in waiting for it."""


class _UrlError(Exception):
    """A fault in a URL. Its text says what is wrong."""


@dataclass(frozen=True)
class Address:
    """The parts of a port's name or URL."""

    scheme: str = ""  # empty for a plain device
    device: str = ""
    host: str = ""
    number: int = 0  # the TCP port
    options: Mapping[str, str] = field(default_factory=dict)


def parse(port: str, other_forms: Sequence[str] = ()) -> Address:
    """`other_forms` are URLs that the caller opens itself, to suggest for an unknown scheme."""
    if not port or len(port) > _LONGEST or "\0" in port:
        raise AddressError(f"{port[:64]!r} is no port; name a device such as {system.EXAMPLE_PORT}")
    scheme, is_url, rest = port.partition("://")
    if not is_url:
        return Address(device=port)
    scheme = scheme.lower()
    if scheme not in _OPTIONS:
        return _other_url(port, scheme, other_forms)
    try:
        return _known_url(scheme, rest)
    except _UrlError as fault:
        raise AddressError(
            f"cannot open {port} ({fault}); check the address against {_FORMS[scheme]}"
        ) from None


def _known_url(scheme: str, rest: str) -> Address:
    place, _, query = rest.partition("&" if scheme == "hwgrep" else "?")
    options = _options(scheme, query)
    if scheme in ("socket", "rfc2217"):
        host, number = _server(place)
        return Address(scheme, host=host, number=number, options=options)
    if scheme in ("spy", "alt"):
        if not place or "://" in place:
            raise _UrlError("it names no device")
        return Address(scheme, device=place, options=options)
    if scheme == "hwgrep":
        _check_pattern(place)
    return Address(scheme, options=options)


def _options(scheme: str, query: str) -> dict[str, str]:
    options = parse_qsl(query, keep_blank_values=True)
    for name, value in options:
        if name not in _OPTIONS[scheme]:
            raise _UrlError(f"there is no option {name}")
        if not re.fullmatch(_OPTIONS[scheme][name], value, re.ASCII):
            raise _UrlError(f"{name} cannot be {value or 'empty'}")
    return dict(options)


def _server(place: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{place}")
        host = parts.hostname or "localhost"
        host.encode("idna")
    except ValueError:
        raise _UrlError("that is no host name") from None
    if re.search(r"[\s\\]", host):
        raise _UrlError("that is no host name")
    with contextlib.suppress(ValueError):
        if parts.port is None:
            raise _UrlError("it has no port number")
        if parts.port:
            return host, parts.port
    raise _UrlError("the port number must be from 1 to 65535")


def _check_pattern(pattern: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError, ValueError):
        raise _UrlError("the pattern is no regular expression") from None


def _other_url(url: str, scheme: str, other_forms: Sequence[str]) -> Address:
    """A URL for a handler that was added to pyserial, which alone can judge it."""
    if scheme == "cp2110":
        cure = "it needs the hidapi package and the adapter's path"
    else:
        forms = ", ".join([*other_forms, _FORMS["socket"]])
        cure = f"name a device, {forms} or rfc2217://HOST:PORT"
    try:
        serial.serial_for_url(url, do_not_open=True)
    except (ValueError, OSError):
        raise CrtError(f"cannot use {url} (pyserial has no {scheme}:// here); {cure}") from None
    return Address(scheme)
