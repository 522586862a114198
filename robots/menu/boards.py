"""The player's own boards: entering, changing and playing them without a shell."""

import os
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ..crt import CrtError
from ..crt.errors import printable
from ..engine.rules import SetupError
from ..games import catalog
from ..games.tabletop.document import Document
from ..games.tabletop.editor import EditorScene
from ..ui.game import AnyGame
from ..ui.menu import Item, Menu
from ..ui.scene import fits, too_small
from .host import MenuHost


def show_boards(host: MenuHost, folder: Path) -> None:
    rows = partial(_items, host, folder)
    host.scenes.append(Menu(host.display, "Your own boards", rows, host.close_top))


def _items(host: MenuHost, folder: Path) -> list[Item]:
    games = [game for game in catalog.games() if game.editor]
    items = [
        Item(f"New {game.name} board", partial(_new, host, game, folder), "Open the editor")
        for game in games
    ]
    for game in games:
        for path in _boards(game, folder):
            name = printable(path.stem)
            play = Item(f"Play {name}", partial(_play, host, game, path))
            items += [Item(""), play, Item(f"Edit {name}", partial(_edit, host, game, path))]
    return items


def _boards(game: AnyGame, folder: Path) -> list[Path]:
    try:
        paths = list(folder.glob(f"{game.name}*.txt"))
    except OSError:  # Saving a board there will say what is wrong.
        return []
    return sorted(paths, key=lambda path: (len(path.name), path.name))  # 9 before 10


def _new(host: MenuHost, game: AnyGame, folder: Path) -> str | None:
    paths = (folder / f"{game.name}-{number}.txt" for number in count(1))
    return _edit(host, game, next(path for path in paths if not os.path.lexists(path)))


def _open(game: AnyGame, path: Path) -> Document[Any]:
    assert game.editor is not None
    return Document(path, game.editor())


def _edit(host: MenuHost, game: AnyGame, path: Path) -> str | None:
    try:
        document = _open(game, path)
    except (CrtError, SetupError) as error:
        return str(error)
    display = host.display
    document.editor.suit(display.abilities)
    scene = EditorScene(f"{game.title} board", document, host.scenes, display)
    screen = display.rows, display.columns
    if not fits(needed := scene.needs(screen), screen):
        return too_small("the editor", needed, screen)
    host.on_close.append(document.close)
    host.scenes.append(scene)
    return None


def _play(host: MenuHost, game: AnyGame, path: Path) -> str | None:
    try:
        document = _open(game, path)
        if fault := document.editor.fault(document.draft):
            return f"It is not finished. {fault}"
        board = game.clean_board(document.editor.write(document.draft))
    except (CrtError, SetupError) as error:
        return str(error)
    options = {**host.options_for(game), "board": board}
    start = partial(host.try_to_start, game)
    form = game.form(options, start)
    if form is None:
        return start(options)
    host.scenes.append(Menu(host.display, game.title, form, host.close_top))
    return None
