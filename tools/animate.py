"""Makes the README's animation: a recorded game, exported as asciicast and played in pyte."""

import json
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

from robots.menu.replay import Recording, asciicast

ROOT = Path(__file__).parents[1]
TEXT, BACKGROUND = "#e6e6e6", "#000000"
WIDTH, HEIGHT, MARGIN = 8, 16, 8


def colour(name, usual):
    return usual if name == "default" else f"#{name}"


def picture(screen, font):
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, BACKGROUND)
    draw = ImageDraw.Draw(image)
    for row, cells in screen.buffer.items():
        for column, cell in cells.items():
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), colour(cell.bg, BACKGROUND))
            draw.text((x, y), cell.data, colour(cell.fg, TEXT), font)
    return image


def main():
    recording = Recording(ROOT / "tests/samples/recordings/cpm-3.game")
    header, *events = map(json.loads, asciicast(recording, speed=1.5))
    screen = pyte.Screen(header["width"], header["height"])
    stream, font = pyte.Stream(screen), ImageFont.truetype("DejaVuSansMono-Bold.ttf", 13)
    pictures = []
    for _, _, text in events:
        stream.feed(text)
        pictures.append(picture(screen, font))
    width, height = pictures[0].size
    sample = Image.new(
        "RGB", (width, height * len(pictures))
    )  # One palette must cover every frame.
    for number, each in enumerate(pictures):
        sample.paste(each, (0, number * height))
    palette = sample.quantize(256, Image.Quantize.MEDIANCUT)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    times = [event[0] for event in events]
    durations = [1000 * (b - a) for a, b in zip(times, [*times[1:], times[-1] + 3], strict=True)]
    first.save(
        ROOT / "docs/robots.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
