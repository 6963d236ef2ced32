"""Runs every benchmark once, and writes its table into docs/performance.md.

    python3 benchmarks/all.py target/release/grundy

The peers are installed from their registries into `--peers`. It runs on Linux, and needs cargo, g++, Node, the static
site from `.ci/playground`, and the package `grundy` in the Python that runs it.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "performance.md"


def crate(peers: Path, name: str, version: str) -> Path:
    if not (peers / "bin" / name).exists():
        native = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
        subprocess.run(["cargo", "install", "-q", f"{name}@{version}", "--root", peers], check=True, env=native)
    return peers / "bin" / name


def python_with_cgt(peers: Path) -> Path:
    python = peers / "venv" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", peers / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "cgt-py==0.11.0", "anywidget"], check=True)
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", type=Path, help="the program")
    parser.add_argument("--peers", type=Path, default=ROOT / "target" / "peers")
    arguments = parser.parse_args()
    grundy, peers = arguments.grundy.resolve(), arguments.peers.resolve()

    def script(name: str, *options: str | Path) -> list[str | Path]:
        return [sys.executable, ROOT / "benchmarks" / f"{name}.py", grundy, *options]

    benchmarks: dict[str, list[str | Path]] = {
        "rules": script("rules", "--rounds=1"),
        "default": script("default_method"),
        "contest": script("contest"),
        "patterns": script("patterns", "--each=1"),
        "heaps": script("heaps", crate(peers, "ogsolve", "0.0.7"), "--runs=1"),
        "partisan": script("partisan", python_with_cgt(peers), "--rounds=1"),
        "boards": script("boards", crate(peers, "igsolve", "0.1.2"), "--rounds=1"),
        "commands": script("solo"),
        "python": script("python_package", "--rounds=1"),
        "site": ["node", ROOT / "web" / "speed.js", grundy],
    }
    for name, command in benchmarks.items():
        table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        print(table, flush=True)
        before, _, after = re.split(rf"(?s)(<!-- {name} -->.*?<!-- end -->)", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(f"{before}<!-- {name} -->\n{table}<!-- end -->{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
