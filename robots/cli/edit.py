"""The edit subcommand."""

import argparse
import contextlib
import shlex

from ..crt import CrtError
from ..engine.rules import SetupError
from ..engine.saves import stored_at
from ..games import catalog
from ..games.tabletop.document import Document
from ..games.tabletop.editor import EditorScene
from ..ui.scene import Scene, fits, run, too_small
from .command import note, say
from .lines import open_terminal


def edit(args: argparse.Namespace) -> None:
    game = catalog.find(args.game)
    if game.editor is None:
        names = " and ".join(each.name for each in catalog.games() if each.editor)
        raise SetupError(f"{game.name} has no board to edit; the editor is for {names}")
    if str(args.file) == "-":
        raise CrtError("the editor needs a file to save to; name one, such as board.txt")
    if kept := stored_at(args.file):
        raise CrtError(f"a board would overwrite {kept}; choose another file than {args.file}")
    document = Document(args.file, game.editor())
    try:
        with contextlib.suppress(KeyboardInterrupt), open_terminal(args) as terminal:
            document.editor.suit(terminal.abilities)
            scenes: list[Scene] = []
            scenes.append(EditorScene(f"{game.title} board", document, scenes, terminal))
            screen = terminal.rows, terminal.columns
            if not fits(needed := scenes[0].needs(screen), screen):
                raise SetupError(too_small("the editor", needed, screen))
            run(terminal, scenes)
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
