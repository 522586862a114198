"""The one place that asks which operating system this is.

Both modules offer the same names, and mypy checks their callers against each.
"""

import sys

if sys.platform == "win32":
    from . import windows as system
else:
    from . import posix as system

__all__ = ["system"]
