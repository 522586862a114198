"""The player's own boards: entering, changing and playing them without a shell."""

import os
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ...crt import CrtError
from ...crt.errors import printable
from ...games.base import SetupError
from .. import catalog
from ..editor.document import Document
from ..editor.scene import EditorScene
from ..game import AnyGame
from ..loop import fits, too_small
from ..pages import Item
from .scene import Menu
from .sitting import Sitting


def show_boards(sitting: Sitting, folder: Path) -> None:
    rows = partial(_items, sitting, folder)
    sitting.scenes.append(Menu(sitting.terminal, "Your own boards", rows, sitting.close_top))


def _items(sitting: Sitting, folder: Path) -> list[Item]:
    games = [game for game in catalog.games() if game.editor]
    items = [
        Item(f"New {game.name} board", partial(_new, sitting, game, folder), "Open the editor")
        for game in games
    ]
    for game in games:
        for path in _boards(game, folder):
            name = printable(path.stem)
            play = Item(f"Play {name}", partial(_play, sitting, game, path))
            items += [Item(""), play, Item(f"Edit {name}", partial(_edit, sitting, game, path))]
    return items


def _boards(game: AnyGame, folder: Path) -> list[Path]:
    try:
        paths = list(folder.glob(f"{game.name}*.txt"))
    except OSError:  # Saving a board there will say what is wrong.
        return []
    return sorted(paths, key=lambda path: (len(path.name), path.name))  # 9 before 10


def _new(sitting: Sitting, game: AnyGame, folder: Path) -> str | None:
    paths = (folder / f"{game.name}-{number}.txt" for number in count(1))
    return _edit(sitting, game, next(path for path in paths if not os.path.lexists(path)))


def _open(game: AnyGame, path: Path) -> Document[Any]:
    assert game.editor is not None
    return Document(path, game.editor())


def _edit(sitting: Sitting, game: AnyGame, path: Path) -> str | None:
    try:
        document = _open(game, path)
    except (CrtError, SetupError) as error:
        return str(error)
    terminal = sitting.terminal
    document.editor.suit(terminal.abilities)
    scene = EditorScene(f"{game.title} board", document, sitting.scenes, terminal)
    screen = terminal.rows, terminal.columns
    if not fits(needed := scene.needs(screen), screen):
        return too_small("the editor", needed, screen)
    sitting.on_close.append(document.close)
    sitting.scenes.append(scene)
    return None


def _play(sitting: Sitting, game: AnyGame, path: Path) -> str | None:
    try:
        document = _open(game, path)
        if fault := document.editor.fault(document.draft):
            return f"It is not finished. {fault}"
        board = game.clean_board(document.editor.write(document.draft))
    except (CrtError, SetupError) as error:
        return str(error)
    options = {**sitting.options_for(game), "board": board}
    start = partial(sitting.try_to_start, game)
    form = game.form(options, start)
    if form is None:
        return start(options)
    sitting.scenes.append(Menu(sitting.terminal, game.title, form, sitting.close_top))
    return None
