"""Times single commands that have no peer, as whole processes, and prints a Markdown table. It runs on Linux."""

from __future__ import annotations

import shlex
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from rules import run

COMMANDS = [
    "solve cram 5x6",
    "solve cram_cells.py 5,6",
    "solve cram 5x7",
    "solve cram.py 5,7",
    "solve cram 5x7 --memory 1M",
    "solve chomp 14x15 --outcome",
    "solve node-kayles queens:10",
    "solve domineering 2x20",
    "solve domineering 5x6",
    "solve clobber 4x4",
    "solve snort path:20",
    "solve col 4x5",
    "quotient 0.644",
    "quotient 0.07 --to 33",
    "period 0.104 --to 5e8 --threads 1",
    "sweep '0.???' --to 20000 -o rows.jsonl",
    "plot 0.16 --to 1e7 -o sequence.svg",
    "generate nim --heaps 200000 --to 10**18 -o heaps",
    "generate tree-pruning --to 200000 -o trees",
]


def main() -> None:
    grundy, here = Path(sys.argv[1]).resolve(), Path(__file__).resolve().parent
    print("| `grundy ...` | Time | Memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shutil.copy(here / "cram_cells.py", folder)
        shutil.copy(here.parent / "examples" / "cram.py", folder)
        for command in COMMANDS:
            ran = run([str(grundy), *shlex.split(command)])
            print(f"| `{command}` | {ran.seconds:.2f} s | {ran.peak_bytes >> 20} MB |", flush=True)


if __name__ == "__main__":
    main()
