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

    def _swap_at(self, stop: int, least_gain: int, sweep: int) -> tuple[int, ...]:
        """Swap the two stretches after `stop`, if some choice of them gains enough.

            stop > first ... first_end > second ... second_end > rest
            stop > second ... second_end > first ... first_end > rest

        Returns the stops whose successors changed.
        """
        order, place, savings = self.order, self.place, self.savings
        count = len(order)
        first = order[(place[stop] + 1) % count]
        saved_now = savings[stop].get(first, 0)
        best_gain = least_gain - 1
        best: list[tuple[int, int]] = []
        self.work -= 1
        for second, saved in savings[stop].items():
            if saved - saved_now < least_gain or second == first:
                continue
            first_end = order[place[second] - 1]
            from_first_end = savings[first_end]
            gain_so_far = saved - saved_now - from_first_end.get(second, 0)
            room = (place[stop] - place[second]) % count  # the second stretch ends before `stop`
            for second_end in self._likely_ends(first, first_end, second, room):
                if (place[second_end] - place[second]) % count >= room:
                    continue
                rest, from_second_end = order[(place[second_end] + 1) % count], savings[second_end]
                new_links = from_second_end.get(first, 0) + from_first_end.get(rest, 0)
                gain = gain_so_far + new_links - from_second_end.get(rest, 0)
                if gain > best_gain:
                    best_gain, best = gain, [(first_end, second_end)]
                elif gain == best_gain and best:
                    best.append((first_end, second_end))
        if not best:
            return ()
        first_end, second_end = best[(stop + sweep) % len(best)]
        self._swap(*sorted((place[stop], place[first_end], place[second_end])))
        return stop, first_end, second_end

    def _likely_ends(self, first: int, first_end: int, second: int, room: int) -> list[int]:
        """Ends for the second stretch that make a link that saves, or break one that does not."""
        order, place, savings = self.order, self.place, self.savings
        ends = self.sources[first] + [order[place[rest] - 1] for rest in savings[first_end]]
        for at in range(place[second], place[second] + min(room, _SCAN)):
            end = order[at % len(order)]
            if order[(at + 1) % len(order)] not in savings[end]:
                ends.append(end)
                break
        self.work -= len(ends)
        return ends

    def _swap(self, first: int, middle: int, last: int) -> None:
        order, place = self.order, self.place
        order[first + 1 : last + 1] = order[middle + 1 : last + 1] + order[first + 1 : middle + 1]
        for index in range(first + 1, last + 1):
            place[order[index]] = index
        self.work -= (last - first) // 8
