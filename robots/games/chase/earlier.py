"""The rules that only old saves use. No new game is offered them."""

from collections.abc import Callable
from functools import partial

from ...engine.rules import Setup
from .rules import ChaseRules
from .variants import Variant

# cpm before version 3: one-column cells, 2n + 2 robots, and a diagonal step wherever possible.
_CPM = Variant(
    usual_area=21 * 78,
    base=2,
    per_level=2,
    mines_per_robot=8,
    random_start=True,
    heaps=False,
    relocation=True,
    teleport=False,
)


def first_version(variant: Variant) -> Callable[[Setup], ChaseRules]:
    """Version 1 of the rules, in which a large field has no more pieces than the usual one."""
    return partial(ChaseRules, variant=variant._replace(usual_area=None))


EARLIER_CPM_RULES: dict[int, Callable[[Setup], ChaseRules]] = {
    1: first_version(_CPM),
    2: partial(ChaseRules, variant=_CPM),
}
