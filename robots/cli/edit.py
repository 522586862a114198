"""The edit subcommand."""

import argparse
import contextlib
import shlex

from ..crt import CrtError
from ..crt.opening.command import note, say
from ..crt.opening.terminals import open_terminal
from ..crt.widgets.scene import Scene
from ..engine.rules import SetupError
from ..engine.saves import stored_at
from ..games import catalog
from ..games.tabletop.document import Document
from ..menu.boards import editor_scene


def edit(args: argparse.Namespace) -> None:
    game = catalog.find(args.game)
    if game.editor is None:
        names = " and ".join(each.name for each in catalog.games() if each.editor)
        raise SetupError(f"{game.name} has no board to edit; the editor is for {names}")
    if str(args.file) == "-":
        raise CrtError("the editor needs a file to save to; name one, such as board.txt")
    if stored := stored_at(args.file):
        raise CrtError(f"a board would overwrite {stored}; choose another file than {args.file}")
    document = Document(args.file, game.editor())
    try:
        with contextlib.suppress(KeyboardInterrupt), open_terminal(args) as terminal:
            scenes: list[Scene] = []
            scenes.append(editor_scene(game, document, scenes, terminal))
            terminal.run(scenes)
    finally:
        for line in document.close():
            note(line)
    if document.changed or not args.file.exists():
        return
    name = shlex.quote(f"./{args.file}" if str(args.file).startswith("-") else str(args.file))
    if fault := document.editor.fault(document.draft):
        say(f"{fault}\nTo go on: cpm-robots edit {game.name} {name}")
    else:
        say(f"To play it: cpm-robots {game.name} --board {name}")
