"""How terminals' names match, and where the bundled ones are."""

import re
from importlib.util import find_spec
from pathlib import Path

from ..errors import CrtError


def bundled_folder() -> Path:
    spec = find_spec("termcaps")
    if spec is None or spec.origin is None:
        raise CrtError("the bundled terminals are missing; install cpm-robots again")
    return Path(spec.origin).parent


def squeeze(name: str) -> str:
    """A name without case, spaces or dashes, so that `ADM 3A` is `adm3a`."""
    return re.sub(r"[^a-z0-9+]", "", name.lower())
