"""Refusing a game that the screen is too small for."""

from collections.abc import Callable

from ..crt.widgets.scene import Display, Size, fits, too_small
from ..engine.rules import SetupError


def require_room(
    what: str, needs: Callable[[Size], Size], display: Display, *, may_wait: bool = False
) -> None:
    """Raise SetupError if the display is smaller than a scene's or a view's `needs` returns.

    With `may_wait`, a window that could be enlarged will do. The runner then asks for that.
    """
    screen = display.size
    if not fits(needed := needs(screen), display.largest_size if may_wait else screen):
        raise SetupError(too_small(what, needed, screen))
