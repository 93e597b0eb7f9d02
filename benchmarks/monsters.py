"""Times the stat-block reader: 5,000 blocks through `whetstone monsters`, and hostile input at two sizes.

Run as `python -m benchmarks.monsters`. It fails over 5 s or 300 MB, or if time grows faster than the input.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.commands import run_command
from bestiary.statblocks.blocks import MAX_BLOCKS
from bestiary.statblocks.reader import read_text
from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.monsters.averages import averages_of

MOST_SECONDS, MOST_MEGABYTES = 5, 300
SAMPLES = Path(__file__).parent.parent / "tests" / "bestiary" / "samples"
BLOCKS_PER_CHAPTER = 8
# Each is repeated after the start of a block, to tempt a pattern or a search into going back over the text.
HOSTILE = ["(", " ", "\n", "|", "*a", "[a](", "<b", "1", "1d", "1/", "AC 5 ", "1hp, ", "hp ", "HD 1\n", "A\n", "or "]
HOSTILE += ["Attacks -\n", "- a - Damage: 1\n", "Morale: 1, Move: ", "(AC 5, HD 1) ", "a\tb\tc\n", "• a\n", "\\"]
SMALL, TIMES = 30_000, 10
# Square growth would make it a hundred. Under the least time, noise decides the ratio.
MOST_GROWTH, LEAST_SECONDS = 30, 0.002


def read_a_bestiary(folder: Path) -> bool:
    chapter = "\n".join((SAMPLES / name).read_text(encoding="utf-8") for name in ("chapter.md", "ogre-generic.txt"))
    book, output = folder / "bestiary.txt", folder / "listings.json"
    book.write_text("\n".join([chapter] * (MAX_BLOCKS // BLOCKS_PER_CHAPTER)), encoding="utf-8")
    usage = run_command("monsters", str(book), "--json", output=output)
    if usage.failed or len(json.loads(output.read_bytes())) != MAX_BLOCKS:
        sys.exit("Not every block was read.")
    print(f"{MAX_BLOCKS:,} blocks with prose, {book.stat().st_size / 1e6:.1f} MB: {usage}")
    return usage.seconds < MOST_SECONDS and usage.megabytes < MOST_MEGABYTES


def grows_evenly(name: str, read: Callable[[str], object], opening: str) -> bool:
    def seconds(piece: str, size: int) -> float:
        text, started = opening + piece * (size // len(piece)), time.process_time()
        with suppress(RuleError):
            read(text)
        return max(LEAST_SECONDS, time.process_time() - started)

    growth, piece = max((seconds(piece, SMALL * TIMES) / seconds(piece, SMALL), piece) for piece in HOSTILE)
    print(f"{name}: {TIMES} times the hostile input takes at most {growth:.1f} times as long (on {piece!r})")
    return growth < MOST_GROWTH


def main() -> None:
    reader = partial(read_text, averages=averages_of(build_rulebook("empress")))
    with tempfile.TemporaryDirectory() as folder:
        within = [
            read_a_bestiary(Path(folder)),
            grows_evenly("Stat blocks", reader, "Wolf: AC 7 [12], HD 2, Att "),
            grows_evenly("Dice", parse_expression, "1d6+"),
        ]
    if not all(within):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
