"""Options as the rows of a menu."""

from collections.abc import Callable, Collection, MutableMapping
from functools import partial
from typing import Any

from ..widgets.menu import Item
from .option import Option

_LEAST_WIDTH = 20


def option_rows(
    options: Collection[Option],
    values: MutableMapping[str, Any],
    on_change: Callable[[str, Any], str | None] = lambda name, value: None,
) -> list[Item]:
    """A row for each option. Choosing it puts the option's next value in `values`.

    An option that `values` lacks has its first value. `on_change` may return a note to show.
    """

    def value_of(option: Option) -> object:
        return values.get(option.name, option.values[0])

    def change(option: Option) -> str | None:
        values[option.name] = option.after(value_of(option))
        return on_change(option.name, values[option.name])

    texts = (f"{each.label} {each.in_words(value)}" for each in options for value in each.values)
    width = max([_LEAST_WIDTH, *map(len, texts)])
    return [
        Item(
            f"{each.label} {each.in_words(value_of(each)):>{width - 1 - len(each.label)}}",
            partial(change, each),
        )
        for each in options
    ]
