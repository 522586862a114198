"""Run on Windows: does to the console what Wine gives a user no way to, and reports as JSON."""

import ctypes
import json
import msvcrt
import struct
import sys
from ctypes import wintypes
from pathlib import Path

from robots.crt import open_console

kernel = ctypes.WinDLL("kernel32")
keyboard, screen = (wintypes.HANDLE(msvcrt.get_osfhandle(each)) for each in (0, 1))
count = wintypes.DWORD()


def modes():
    found = []
    for handle in (keyboard, screen):
        assert kernel.GetConsoleMode(handle, ctypes.byref(count))
        found.append(count.value)
    return found


def press(text, repeats=1):
    """Key events, one for each UTF-16 unit, which is how Windows also gives escape sequences."""
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le")):
        for down in (True, False):
            record = struct.pack("<H2xiHHHHI", 1, down, repeats, 0, 0, unit, 0)
            assert kernel.WriteConsoleInputW(keyboard, record, 1, ctypes.byref(count))


report = {"before": modes()}
with open_console() as terminal:
    report |= {"during": modes(), "size": [terminal.rows, terminal.columns]}
    report["name"] = terminal.description.name
    terminal.show(terminal.frame(), mouse=True)
    terminal.read(0)
    press("\x1b[<0;12;5M")
    click = terminal.read()
    report["click"] = [click.row, click.column]
    press("\x1bOA\N{ROBOT FACE}")
    press("j", repeats=2)
    report["keys"] = [terminal.read()]
    while report["keys"].count("j") < 2:
        report["keys"].append(terminal.read())
    assert kernel.SetConsoleWindowInfo(screen, True, struct.pack("<4h", 0, 0, 59, 19))
    report["resized"] = [terminal.read(), terminal.rows, terminal.columns]
    press("\x1a\x03")  # Ctrl-Z has nothing to suspend to.
    try:
        terminal.read()
    except KeyboardInterrupt:
        report["interrupted"] = True
report["after"] = modes()
Path(sys.argv[1]).write_text(json.dumps(report))
