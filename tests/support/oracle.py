"""The test oracle for the chase games: what to type, and what must then be shown."""

from robots.crt import Frame
from robots.crt.draw.abilities import Abilities
from robots.engine.rules import Refused, Setup
from robots.games import catalog
from robots.games.chase.autoplay import Autopilot


class ExpectedLines(list):
    """The rows that a console must show. `on_line` holds the plainer ones of a serial terminal."""

    on_line = None


class GameOracle:
    """A second copy of a chase game, dealt from the same seed as the one on the screen."""

    def __init__(self, game="cpm", seed=1, size=(24, 80), **options):
        self.game, self.size = game, size
        record = catalog.find(game)
        self.rules = catalog.new_match(Setup(game, seed, *record.field_size(size), options)).rules
        self.view = record.view(self.rules, Abilities())
        self._line_view = record.view(self.rules, Abilities(slow=True))
        self.state = self.rules.start()
        self._wait_asks = self.rules.variant.rewards_waiting
        self.keys = {move: key for key, move in reversed(self.view.presentation.keys.moves.items())}
        self.keys |= {"relocate": " ", "next": "\r"}

    def play(self, *moves):
        """Make the moves, and return their keys."""
        keys = ""
        for move in moves:
            keys += self.keys.get(move, "")
            if move == "wait" and self._wait_asks:
                keys, self._wait_asks = keys + "y", False
            self.state = self.rules.apply(self.state, move)
            while self.state.waiting:
                stops = self.rules.must_stop_waiting(self.state)
                self.state = self.rules.apply(self.state, "stop" if stops else "wait")
        return keys

    def clear_level(self):
        pilot, keys = Autopilot(self.rules), ""
        while self.state.phase == "playing":
            keys += self.play(pilot.choose(self.state))
        assert self.state.phase == "cleared", "choose a seed that the bot wins"
        return keys

    def die(self):
        keys = ""
        while self.state.phase != "dead":
            if self.state.phase == "cleared":
                keys += self.play("next")
            else:
                keys += self.play("stay" if self.rules.must_stop_waiting(self.state) else "wait")
        return keys

    def step(self):
        """A move that is survived."""
        for move in self.rules.physics.directions[1:]:
            try:
                if self.rules.apply(self.state, move).phase == "playing":
                    return self.play(move)
            except Refused:
                continue
        raise AssertionError("trapped; choose another seed")

    def frame(self):
        frame = Frame(*self.size)
        self.view.draw(frame, self.state)
        return frame

    def lines(self):
        lines, bare = ExpectedLines(self.frame().lines()), Frame(*self.size)
        self._line_view.draw(bare, self.state)
        lines.on_line = bare.lines()
        return lines
