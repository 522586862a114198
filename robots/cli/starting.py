"""Starting a command so that Ctrl-C is a KeyboardInterrupt even in the middle of an import."""

import sys
from collections.abc import Sequence
from importlib import import_module


def start(module: str, argv: Sequence[str] | None) -> int:
    """Import a module, and return the exit status that its `run` gives."""
    usual_hook = sys.unraisablehook

    def keep_interrupt(lost: "sys.UnraisableHookArgs") -> None:
        # Python drops what a callback raises, and each import runs one. Raise it at the next call.
        if lost.exc_type is KeyboardInterrupt:
            sys.setprofile(_interrupt)
        else:
            usual_hook(lost)

    sys.unraisablehook = keep_interrupt
    try:
        status: int = import_module(module).run(list(sys.argv[1:] if argv is None else argv))
    except RuntimeError as error:
        # Python 3.11 wraps what is raised while a class names its attributes.
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = usual_hook
    return status


def _interrupt(_frame: object, event: str, _argument: object) -> None:
    if event == "call":
        raise KeyboardInterrupt  # which also removes this hook
