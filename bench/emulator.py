"""The emulator's speed beside pyte's, and a curses program under every terminfo entry."""

import time
from multiprocessing import Pool

import pyte

from robots.crt import CrtError, find
from robots.crt.describe.terminfo import system_entry
from robots.crt.emulator.emulator import Emulator

from .beliefs import first_fault, record
from .terminfo import entry_names

_READ_BYTES = 4096


def edits(name):
    recording = record(find(name), seed=1, refreshes=1000, terminfo="")
    return b"".join(sent for sent, _ in recording).replace(b"\0", b"")


def seconds(make_feed, data):
    def once():
        feed, began = make_feed(), time.process_time()
        for at in range(0, len(data), _READ_BYTES):
            feed(data[at : at + _READ_BYTES])
        return time.process_time() - began

    return min(once() for _ in range(3))


def pyte_feed():
    return pyte.ByteStream(pyte.Screen(80, 24)).feed


def speeds():
    """pyte reads only ANSI, so it is given the same program's output for a VT102."""
    numbers = b"".join(b"%d\r\n" % number for number in range(20_000))
    prose = b"The quick brown fox jumps over the lazy dog, again and again.\r\n" * 2000
    loads = {"numbers": lambda _: numbers, "prose": lambda _: prose, "curses": edits}
    for load, bytes_for in loads.items():
        theirs = bytes_for("vt102")
        for name in ("xterm-256color", "vt102", "tvi950", "adm3a"):
            data = bytes_for(name)
            their_seconds = seconds(pyte_feed, theirs)
            our_seconds = seconds(lambda name=name: Emulator(find(name)).feed, data)
            whole = their_seconds / our_seconds
            print(
                f"{load:8} {name:15} {len(data):7} bytes; of pyte's speed, "
                f"{whole * len(data) / len(theirs):4.1f} a byte and {whole:4.1f} for the whole"
            )


def verdict(name):
    try:
        return first_fault(system_entry(name)) or "right"
    except CrtError:
        return None
    except RuntimeError as error:
        return f"curses failed: {error}"


def main():
    speeds()
    names = entry_names()
    with Pool() as pool:
        verdicts = dict(zip(names, pool.map(verdict, names, 10), strict=True))
    faults = {name: said for name, said in verdicts.items() if said not in (None, "right")}
    print(f"{list(verdicts.values()).count('right')} entries are right, and {len(faults)} are not:")
    for name, fault in faults.items():
        print(f"  {name}: {fault}")
