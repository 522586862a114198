"""Ordering stops so that the moves between them cost least: a travelling-salesman search.

Any stop can be reached by an absolute address, so only what a move saves over that matters,
and only near neighbours save anything. That keeps the work linear in the number of stops.
"""

from collections import deque

Savings = list[dict[int, int]]

_SCAN = 24  # how far along the tour to look for a link that saves nothing


def best_order(savings: Savings, work: int) -> list[int]:
    """A cycle through every stop, starting at stop 0.

    `savings[a][b]` is what going from a to b saves. `work` bounds the moves examined.
    """
    search = _Search(savings, _join_greedily(savings), work)
    search.run()
    start = search.place[0]
    return search.order[start:] + search.order[:start]


def _join_greedily(savings: Savings) -> list[int]:
    """Take the best links first, as long as they form paths; then lay the paths end to end."""
    count = len(savings)
    after = [-1] * count
    is_head = [True] * count
    other_end = list(range(count))
    links = sorted((-saved, a, b) for a, row in enumerate(savings) for b, saved in row.items())
    for _, a, b in links:
        if after[a] < 0 and is_head[b] and other_end[a] != b:
            after[a], is_head[b] = b, False
            head, tail = other_end[a], other_end[b]
            other_end[head], other_end[tail] = tail, head
    order = []
    for stop in range(count):
        if is_head[stop]:
            while stop >= 0:
                order.append(stop)
                stop = after[stop]
    return order


class _Search:
    """Swaps neighbouring stretches of the tour. No stretch is reversed: costs are one-way."""

    def __init__(self, savings: Savings, order: list[int], work: int) -> None:
        self.savings = savings
        self.order = order
        self.work = work
        self.place = [0] * len(order)
        for index, stop in enumerate(order):
            self.place[stop] = index
        self.sources: list[list[int]] = [[] for _ in order]
        for a, row in enumerate(savings):
            for b in row:
                self.sources[b].append(a)

    def run(self) -> None:
        """Improve until stuck; while work remains, wander among equal tours and improve again."""
        sweep = 0
        moved = True
        while self.work > 0 and (moved or sweep < 2):
            moved = False
            waiting = deque(range(len(self.order)))
            level_moves = len(waiting) if sweep else 0
            while waiting and self.work > 0:
                level_moves -= 1
                touched = self._swap_at(waiting.popleft(), 0 if level_moves >= 0 else 1, sweep)
                waiting.extend(touched)
                moved = moved or bool(touched)
            sweep += 1

    def _swap_at(self, a: int, least_gain: int, sweep: int) -> tuple[int, ...]:
        """Replace a>a1, b>b1 and c>c1 by a>b1, c>a1 and b>c1, if that gains enough."""
        order, place, savings = self.order, self.place, self.savings
        count = len(order)
        at_a = place[a]
        a1 = order[(at_a + 1) % count]
        old = savings[a].get(a1, 0)
        best_gain, best = least_gain - 1, []
        self.work -= 1
        for b1, saved in savings[a].items():
            if saved - old < least_gain or b1 == a1:
                continue
            at_b1 = place[b1]
            b = order[at_b1 - 1]
            from_b = savings[b]
            gain_so_far = saved - old - from_b.get(b1, 0)
            span = (at_a - at_b1) % count
            choices = self.sources[a1] + [order[place[c1] - 1] for c1 in from_b]
            for at in range(at_b1, at_b1 + min(span, _SCAN)):
                if order[(at + 1) % count] not in savings[order[at % count]]:
                    choices.append(order[at % count])
                    break
            self.work -= len(choices)
            for c in choices:
                if (place[c] - at_b1) % count < span:
                    from_c, c1 = savings[c], order[(place[c] + 1) % count]
                    gain = gain_so_far + from_c.get(a1, 0) + from_b.get(c1, 0) - from_c.get(c1, 0)
                    if gain > best_gain:
                        best_gain, best = gain, [(b, c)]
                    elif gain == best_gain and best:
                        best.append((b, c))
        if not best:
            return ()
        b, c = best[(a + sweep) % len(best)]
        self._swap(*sorted((at_a, place[b], place[c])))
        return a, b, c

    def _swap(self, first: int, middle: int, last: int) -> None:
        order, place = self.order, self.place
        order[first + 1 : last + 1] = order[middle + 1 : last + 1] + order[first + 1 : middle + 1]
        for index in range(first + 1, last + 1):
            place[order[index]] = index
        self.work -= (last - first) // 8
