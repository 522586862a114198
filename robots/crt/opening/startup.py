"""Importing and running a command, so that Ctrl-C works even in the middle of an import."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

# Importing creates many objects and no garbage, so frequent collections only slow the start.
_OBJECTS_PER_COLLECTION = 100_000


def start(module: str, argv: Sequence[str] | None) -> int:
    """Import a module, and return the exit status that its `run` gives."""
    usual_hook, usual_thresholds = sys.unraisablehook, gc.get_threshold()

    def keep_interrupt(lost: "sys.UnraisableHookArgs") -> None:
        # Every import runs a weakref callback, and Python discards an exception raised inside one.
        # If Ctrl-C was lost that way, a profile hook raises it again at the next function call.
        if lost.exc_type is KeyboardInterrupt:
            sys.setprofile(_interrupt)
        else:
            usual_hook(lost)

    sys.unraisablehook = keep_interrupt
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        status: int = import_module(module).run(list(sys.argv[1:] if argv is None else argv))
    finally:
        sys.unraisablehook = usual_hook
        gc.set_threshold(*usual_thresholds)
    return status


def _interrupt(_frame: object, event: str, _argument: object) -> None:
    if event == "call":
        raise KeyboardInterrupt  # which also removes this hook
