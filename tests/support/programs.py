"""Programs for cpm-robots-term to run, and ways of watching them."""

import sys
from pathlib import Path

MENU = "\x1d"
_RECORDER = """
import os, sys, tty
tty.setraw(0)
with open("keys", "wb", 0) as file:
    os.write(1, sys.argv[1].encode() + b"READY")
    while True:
        file.write(os.read(0, 4096))
"""


def recorder(greeting=""):
    """A command that writes its input to the file "keys", for `wait_for_keys`."""
    return "--", sys.executable, "-Sc", _RECORDER, greeting


def shell(script):
    return "--", "sh", "-c", script


def wait_until_lrzsz_has(screen, name):
    """On a pty, rx often flushes away its last ACK as it exits, so either message is right."""
    messages = f"Sent {name}", f"Every block of {name} was accepted"
    return screen.until(lambda: any(message in screen.text() for message in messages))


def wait_for_keys(screen, wanted):
    keys = Path("keys")
    screen.until(lambda: screen.lines() and len(keys.read_bytes()) >= len(wanted), keys.read_bytes)
    assert keys.read_bytes() == wanted
