"""Show a text file, a page at a time."""

import argparse
import contextlib
from pathlib import Path

from robots import crt

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
crt.add_arguments(parser)
args = parser.parse_args()

try:
    text = args.file.read_text(encoding="utf-8", errors="replace")
except OSError as error:
    parser.error(f"cannot read {args.file}: {error.strerror}")

with contextlib.suppress(KeyboardInterrupt), crt.open_terminal(args) as terminal:
    terminal.page(text, title=args.file.name)
