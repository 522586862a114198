"""A racer's screen: their own game with a line of standings, and then the standings in full."""

from typing import Any

from ...crt import Frame, Style
from ...crt.input.keys import Key
from ...engine.jobs import LOCAL_RUNNER
from ...ui.game_scene import GameScene
from ...ui.pages import Page
from ...ui.scene import Display, Size, first_fitting, fits, normalise_key
from ...ui.theme import CYAN, Theme
from ..context import Guest
from .host import KEYS_AT_ANY_TIME, SharedHost
from .lobby import Lobby
from .race import Race, Standing
from .shared_game import Live, Player, Stage


def _clock(race: Race) -> str:
    minutes, seconds = divmod(race.seconds_left(), 60)
    return f"{minutes}:{seconds:02}"


def _state_of(standing: Standing) -> str:
    return "out" if standing.out else "" if standing.player.guest else "away"


def draw_standings(
    frame: Frame, display: Display, race: Race, prompt: str, own: Player | None = None
) -> None:
    standings = race.standings()
    title = f"{race.game.title}: {'the race is over' if race.is_over else _clock(race) + ' left'}"
    page = Page(frame, Theme(display.abilities), title, len(standings) + 1, [prompt])
    page.put(0, 0, f"    Name   Score {race.game.level_name:>6}", page.quiet)
    for row, each in enumerate(standings, 1):
        state = "wins" * (each.rank == 1) if race.is_over else _state_of(each)
        line = f"{each.rank:2} {each.player.name:5}{each.score:7}{each.level:7}  {state}"
        if each.player is own:
            page.mark(row, f">{line}")
        else:
            page.put(row, 1, line)


class _RacerHost(SharedHost):
    finished = False

    def finish(self) -> None:
        self.finished = True


class RaceScene(Live):
    mouse = True

    def __init__(self, lobby: Lobby, race: Race, player: Player, guest: Guest) -> None:
        self._lobby, self._race, self._player, self._code = lobby, race, player, guest.code
        self._host = _RacerHost(lobby, guest, race.game)
        self._theme = Theme(self._host.display.abilities)
        game, match = race.game, race.match_of(player)
        self._host.finished = match.over
        # A race has no hints and no fair dealing, so its referees have nothing to think about.
        referee = game.referee(match, False, LOCAL_RUNNER)
        inner = game.scene(self._host, referee, game.view(match.rules, self._theme.abilities))
        assert isinstance(inner, GameScene)
        self._inner: GameScene[Any, Any] = inner

    @property
    def _is_done(self) -> bool:
        """A player who is caught sees how, before the standings."""
        match = self._inner.match
        return self._host.finished or (match.ended and not match.rules.is_over(match.state))

    def stamp(self) -> object:
        return self._race.stamp()

    def needs(self, screen: Size) -> Size:
        return self._inner.needs(screen)

    def deadline(self) -> float | None:
        return None if self._is_done or self._race.delay else self._inner.deadline()

    def advance(self, now: float) -> None:
        self._inner.clock = now
        if not self._is_done:
            self._inner.advance(now)

    def draw(self, frame: Frame) -> None:
        self.drawn = self.stamp()
        if self._is_done:
            prompt = "Press Return" if self._race.is_over else "The others race on; q leaves"
            draw_standings(frame, self._host.display, self._race, prompt, self._player)
            return
        room = frame.rows - 1, frame.columns
        has_room = fits(self._inner.needs(room), room)
        field = Frame(*room) if has_room else self._host.display.frame()
        self._inner.draw(field)
        frame.paste(0, 0, field)
        frame.cursor, frame.cursor_hidden = field.cursor, field.cursor_hidden
        style = Style.PLAIN if self._theme.abilities.slow else self._theme.solid(CYAN)
        # With no row to spare, the line lies on the field's top wall.
        row, width = frame.rows - 1 if has_room else 0, frame.columns - 1
        frame.put(row, 0, self._line(width).ljust(width), style)

    def _line(self, width: int) -> str:
        race, code = self._race, f"  Code {self._code}"
        if race.delay:
            now = "; Return goes on" * (race.stage is Stage.REGATHERING)
            return first_fitting(width, race.delay + now + code, race.delay + now)
        everyone = race.standings()
        near = [each for n, each in enumerate(everyone) if n < 2 or each.player is self._player]
        whole, brief = (
            "  ".join([_clock(race), *map(self._entry, shown)]) for shown in (everyone, near)
        )
        return first_fitting(width, whole + code, whole, brief)

    def _entry(self, each: Standing) -> str:
        mark = ">" * (each.player is self._player)
        return f"{mark}{each.rank}.{each.player.name} {each.score} {_state_of(each)}".rstrip()

    def press(self, key: Key) -> None:
        command, race = normalise_key(key), self._race
        if self._is_done:
            if command == "q" or (command == "enter" and race.is_over):
                self._host.quit()
        elif not race.delay or command in KEYS_AT_ANY_TIME or self._inner.is_asking_to_quit:
            self._inner.press(key)
        elif command == "enter" and race.stage is Stage.REGATHERING:
            race.ready.add(self._player)
        self._lobby.wake()
