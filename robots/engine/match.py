"""A game in progress. Play, resume and replay all go through `Match.play`."""

import contextlib
import errno
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from . import savefile
from .rules import Mover, Refused, Rules, SetupError, State
from .savefile import END, Header, SaveWriter, StoredFileError

HINT, UNDO = "hint", "undo"
_MARKS = {HINT: "hints", UNDO: "undo"}

GameRules = TypeVar("GameRules", bound=Rules[Any])


class Match(Generic[GameRules, State]):
    """A game in progress: its rules, its state, its undo history and its save file.

    Besides the rules' own moves, it accepts END, and HINT, which only marks the score. A practice
    game also accepts UNDO.
    """

    def __init__(self, header: Header, rules: GameRules) -> None:
        self.setup = header.setup
        self.player = header.player
        self.rules_version = header.rules_version
        self.rules = rules
        self.state: State = rules.start()
        self.marks = list(header.marks)
        self.last_move = ""
        self.length = 0  # in moves
        self.ended = False
        self.saved = False  # whether the file holds every move so far
        self.save_error = ""  # why it does not; this is among `warnings` for as long as it holds
        self.path: Path | None = None
        self.warnings: list[str] = []
        self._history: list[State] = []
        self._header, self._check = savefile.header_line(header)
        self._writer: SaveWriter | None = None
        self._saving = False
        self._is_new = False  # whether this match made its file
        self._sync = True
        self._has_room: Callable[[], bool] = lambda: True
        self._unwritten: deque[bytes] = deque()  # the lines that the file still lacks

    @property
    def over(self) -> bool:
        return self.ended or self.rules.is_over(self.state)

    def autosave(
        self,
        folder: Path | None = None,
        *,
        sync: bool = True,
        has_room: Callable[[], bool] = lambda: True,
    ) -> Self:
        """Save every move from now on, in `folder` or else the user's.

        The file is created at the first move at which `has_room` is true. With `sync`, that move
        waits for an fsync.
        """
        path = savefile.new_path(self.setup.game)
        self.path = folder / path.name if folder else path
        self._saving, self._sync, self._has_room = True, sync, has_room
        self._is_new = True
        self.save()  # With no room, the player is warned before the first move.
        return self

    def play_as(self, seat: Mover, move: str) -> None:
        """Play a move for a seat, or for the match itself if `seat` is None.

        Raises Refused if it is not that seat's move.
        """
        if seat is not None and seat not in range(self.rules.seat_count):
            raise Refused("There is no such seat")
        if move not in (HINT, UNDO, END) and seat not in self.rules.movers(self.state, move):
            raise Refused("That is not your move")
        self.play(move)

    def play(self, move: str) -> None:
        """Apply a move and save it. Raises Refused, in which case nothing has changed.

        This does not check whose move it is, because a save does not say. Use `play_as` for live
        moves.
        """
        if self.ended:
            raise Refused("The game is over")
        practice = self.rules.allows_undo
        if move == UNDO and practice:
            if not self._history:
                raise Refused("Nothing to undo")
            self.state = self._history.pop()
        elif move == END:
            self.ended = True
        elif move != HINT:
            before, self.state = self.state, self.rules.apply(self.state, move)
            # The match's own moves, such as ticks, get no entry in the history. So one undo takes
            # back a player's move together with the automatic moves that followed it.
            if practice and None not in self.rules.movers(before, move):
                self._history.append(before)
        if move in _MARKS and _MARKS[move] not in self.marks:
            self.marks.append(_MARKS[move])
        self.last_move, self.length = move, self.length + 1
        self._check = savefile.next_check(self._check, move, self.rules.fingerprint(self.state))
        if self._saving:
            self._unwritten.append(savefile.checked_line(move, self._check))
            self.save()
        if self.over and not self.ended and not practice and self._saving:
            self.play(END)

    def save(self, *, thorough: bool = False) -> None:
        """Write the moves that the file lacks, and set `saved` and `save_error`.

        With `thorough`, the file's whole content is checked first.
        """
        if not self._saving or self.path is None:
            return
        try:
            if self._writer is None and not self._has_room():
                raise OSError(errno.ENOSPC, "no room is left")
            self._replace_changed_file(thorough=thorough)
            while self._unwritten:
                if self._writer is None:
                    self._writer = SaveWriter.create(self.path, self._header, sync=self._sync)
                self._writer.append(self._unwritten[0])
                self._unwritten.popleft()
        except OSError as error:
            self._set_save_error(error)
        else:
            self._set_save_error(None)

    def _replace_changed_file(self, *, thorough: bool) -> None:
        """Write the whole save again if it was edited, replaced or deleted. Raises OSError."""
        if self._writer is None or self._writer.is_intact(thorough=thorough):
            return
        self._writer = self._writer.write_again(self.setup.game)
        if self._writer.path != self.path:
            self.path = self._writer.path
            self.warnings.append(f"The save was changed, so the game is now in {self.path.name}")

    def _set_save_error(self, error: OSError | None) -> None:
        if self.save_error:
            self.warnings.remove(self.save_error)
        self.saved = error is None and self._writer is not None
        self.save_error = f"Game not saved: {error.strerror}" if error else ""
        if error:
            self.warnings.append(self.save_error)

    def close(self) -> None:
        self.save(thorough=True)
        if self._writer:
            self._writer.close()
        self._writer, self._saving = None, False

    def delete_new_save(self) -> None:
        """Delete a closed match's file, unless the match was resumed from it."""
        if self._is_new and self.saved and self.path:
            with contextlib.suppress(OSError):
                self.path.unlink()
                self.saved = False

    @classmethod
    def replay(
        cls, saved: savefile.SavedGame, rules_for: Callable[[Header], GameRules]
    ) -> Iterator[tuple[str, Self]]:
        """Replay a save, checking each line. Raises StoredFileError.

        This yields ("", match) at the start, and then (move, match) after each move. The match is
        the same object every time.
        """
        try:
            match = cls(saved.header, rules_for(saved.header))
        except SetupError as error:
            raise StoredFileError(f"{saved.path}: {error}") from None
        match.path, match._check = saved.path, saved.first_check
        if saved.torn:
            match.warnings.append("A torn last move was dropped")
        yield "", match
        for line in saved.scan():
            try:
                match.play(line.move)
            except (Refused, ValueError, LookupError):
                raise saved.damaged_at(line) from None
            if match._check != line.check:
                raise saved.damaged_at(line)
            yield line.move, match

    @classmethod
    def resume(cls, path: Path, rules_for: Callable[[Header], GameRules]) -> Self:
        """Load the match in a save, and continue saving to it.

        Raises StoredFileError, and leaves the file untouched, if it is damaged, finished or in use.
        """
        with contextlib.ExitStack() as on_failure:
            # The lock comes first, or moves could be added between reading and writing.
            writer = _open_writer(path)
            if isinstance(writer, SaveWriter):
                on_failure.callback(writer.close)
            saved = savefile.read(path)
            _, match = deque(cls.replay(saved, rules_for), maxlen=1).pop()
            if match.ended:
                raise StoredFileError(
                    f"that game is finished; watch it with: cpm-robots replay {path}"
                )
            if isinstance(writer, OSError):
                match._set_save_error(writer)
            else:
                match._writer, match._saving, match.saved = writer, True, True
                try:
                    writer.continue_from(saved)
                except OSError as error:
                    match._set_save_error(error)
            on_failure.pop_all()
        return match


AnyMatch = Match[Any, Any]  # for code that serves every game, and treats states as opaque


def _open_writer(path: Path) -> SaveWriter | OSError:
    """A writer, or the error that prevents one. A game that cannot be saved can still be played."""
    try:
        return savefile.open_save(path)
    except OSError as error:
        return error
