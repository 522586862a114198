"""The menus' questions about an unfinished game: whether to repair it, or to discard it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..crt.widgets.dialogs import DialogText, Notice, YesNoQuestion
from ..engine.savefile import DamagedMoveError
from ..games import catalog
from . import rescue
from .host import MenuHost
from .summary import summarise


def _ask(host: MenuHost, title: str, text: str, work: Callable[[], str | None]) -> None:
    """Attempt `work` if the answer is yes, and show the reason if it fails."""

    def answered(agreed: bool | None) -> None:
        host.close_top()
        if agreed and (refusal := host.attempt(work)):
            content = DialogText("That was not possible", refusal, "Press any key")
            host.scenes.append(Notice(host.display, content, host.close_top))

    content = DialogText(title, text, "(y/n) [Yes] [No] ")
    host.scenes.append(YesNoQuestion(host.display, content, answered))


def resume_or_repair(host: MenuHost, path: Path) -> str | None:
    """Resume a game. If it has a damaged move, offer to go on from the move before."""

    def repair() -> None:
        kept = rescue.repair(path)
        match = catalog.resume(path)
        match.warnings.append(kept)
        host.resume(match)

    def resume() -> None:
        try:
            host.resume(catalog.resume(path))
        except DamagedMoveError as damage:
            text = f"This game's save is damaged at line {damage.line_number}. {rescue.RECOVER}"
            _ask(host, "A damaged save", text, repair)

    return host.leave_match(resume)


def ask_to_discard(host: MenuHost, path: Path, then: Callable[[], None]) -> None:
    summary = summarise(path)
    text = f"{summary.game}, {summary.progress}\n{summary.date}\n\nIt can then only be replayed."
    _ask(host, "Discard this game?", text, partial(_discard, path, then))


def _discard(path: Path, then: Callable[[], None]) -> None:
    rescue.discard(path)
    then()
