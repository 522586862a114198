"""A match's entry in the scores, and the content of the page that follows a game."""

from collections.abc import Callable, Sequence

from ..engine import scores
from ..engine.match import AnyMatch
from ..engine.savefile import StoredFileError
from ..engine.scores import DAILY, ScoreEntry
from ..games import catalog
from ..ui.score_page import ScoreReport
from .daily import puzzle_of
from .rankings import TableKey, Tables, key_of


def score_entry(match: AnyMatch) -> ScoreEntry | None:
    """A match's score, or None if it has none that belongs in a table."""
    score = match.rules.score(match.state)
    if match.path is None or score is None or not (score or match.over):
        return None
    game = catalog.find(match.setup.game)
    # A save from an older release may lack a mark that its options call for. A daily puzzle's
    # options are not the player's choice, so they leave no marks.
    earned = [] if DAILY in match.marks else game.marks(match.setup.options)
    suffix = game.field_suffix(match.rules)
    if game.earlier and not catalog.has_earlier_rules(match):
        suffix += game.earlier.suffix
    return ScoreEntry(
        game.name,
        puzzle_of(match) or f"{match.setup.rows}x{match.setup.columns}{suffix}",
        score,
        match.player,
        catalog.today(),
        tuple(dict.fromkeys([*match.marks, *earned])),
        match.path.stem,
        game.level(match.state),
    )


def game_over_report(
    match: AnyMatch,
    read_tables: Callable[[], Tables],
    explain: Callable[[StoredFileError], str],
    to_share: Sequence[str],
) -> Callable[[], ScoreReport]:
    """A quick function that gives the page's content.

    The tables, and a daily puzzle's lines to share, may change while it is shown.
    """
    game, entry = catalog.find(match.setup.game), score_entry(match)
    title = f"{game.title}: game over"
    paragraphs = [_outcome(match)]
    paragraphs += filter(None, [match.save_error, scores.failure_in(match.warnings)])
    if entry is None:
        return lambda: ScoreReport(title, paragraphs)
    try:
        tables = read_tables()
    except StoredFileError as error:
        paragraphs.append(explain(error))
        return lambda: ScoreReport(title, [*paragraphs, *to_share])
    key = _table_with(entry, tables)
    caption = f"{key.full_title}:" if key.day else key.caption

    def report() -> ScoreReport:
        table = tables.get(key, ())
        text = [*paragraphs, *to_share, *([caption] if table else [])]
        return ScoreReport(title, text, table, key.level_name, entry.id)

    return report


def _outcome(match: AnyMatch) -> str:
    game, score = catalog.find(match.setup.game), match.rules.score(match.state)
    reached = f"{game.level_name.lower()} {game.level(match.state)}"
    if score is None:
        return f"It ended in {reached}."
    if DAILY in match.marks:
        return f"Your score: {score}. Playing again deals an ordinary puzzle."
    if catalog.has_earlier_rules(match):
        return f"Your score: {score}, in {reached}. A new game has the present rules."
    return f"Your score: {score}, in {reached}"


def _table_with(entry: ScoreEntry, tables: Tables) -> TableKey:
    """The server may have marked the score as practised when it entered it."""
    marked = key_of(entry)._replace(marked=True)
    is_there = any(other.id == entry.id for other in tables.get(marked, ()))
    return marked if is_there else key_of(entry)
