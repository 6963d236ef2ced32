"""Random Python from templates, in which `$kind` stands for any text of that kind."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Grammar:
    """The templates of each kind."""

    templates: dict[str, list[str]]

    @classmethod
    def read(cls, path: Path) -> Grammar:
        """Reads sections headed `[kind]`. Templates are a line each or apart by ` ¦ `, and `⏎` is a line break."""
        templates: dict[str, list[str]] = {}
        section: list[str] = []
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
                section = templates.setdefault(heading[1], [])
            elif line and not line.startswith("#"):
                section.extend(line.replace("⏎", "\n").split(" ¦ "))
        return cls(templates)

    def text(self, kind: str, depth: int, rng: random.Random) -> str:
        """Text of one kind. Past `depth` levels, only templates without a `$` are used where there are any."""
        choices = self.templates[kind]
        leaves = [template for template in choices if "$" not in template]
        template = rng.choice(leaves if leaves and (depth <= 0 or rng.random() < 0.15) else choices)

        def expand(found: re.Match[str]) -> str:
            line = template[: found.start()].rpartition("\n")[2]
            indent = line[: len(line) - len(line.lstrip())]
            return self.text(found[1], depth - 1, rng).replace("\n", "\n" + indent)

        return re.sub(r"\$([a-z_]+)", expand, template)
