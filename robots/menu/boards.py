"""The menu of the player's own boards, for creating, editing and playing them."""

import os
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ..crt import CrtError
from ..crt.errors import printable
from ..crt.widgets.menu import Item
from ..crt.widgets.scene import Display, Scene
from ..engine.rules import SetupError
from ..games import catalog
from ..games.tabletop.document import Document
from ..games.tabletop.editor import EditorScene
from ..ui.game import AnyGame
from ..ui.room import require_room
from .host import MenuHost, push_menu
from .options import form_for


def show_boards(host: MenuHost, folder: Path) -> None:
    push_menu(host, "Your own boards", partial(_items, host, folder))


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


def editor_scene(
    game: AnyGame, document: Document[Any], scenes: list[Scene], display: Display
) -> Scene:
    """Raises SetupError if the display is too small for the editor."""
    document.editor.set_abilities(display.abilities)
    scene = EditorScene(f"{game.title} board", document, scenes, display)
    require_room("the editor", scene.needs, display)
    return scene


def _edit(host: MenuHost, game: AnyGame, path: Path) -> str | None:
    try:
        document = _open(game, path)
        host.scenes.append(editor_scene(game, document, host.scenes, host.display))
    except (CrtError, SetupError) as error:
        return str(error)
    host.on_close.append(document.close)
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
    form = form_for(host, game, options)
    if form is None:
        return host.try_to_start(game, options)
    push_menu(host, game.title, form)
    return None
