"""A picture that shows itself in a notebook."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, repr=False)
class Picture:
    """A picture in each format. `dot` is for move graphs only, and `text` is what printing it shows."""

    svg: str
    png: bytes
    dot: str | None
    text: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the file's name ends in: .svg, .png or .dot."""
        formats = {".svg": self.svg.encode(), ".png": self.png} | ({".dot": self.dot.encode()} if self.dot else {})
        content = formats.get(Path(path).suffix.lower())
        if content is None:
            raise ValueError(f"the name must end in {' or '.join(formats)}")
        Path(path).write_bytes(content)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return self.text.rstrip("\n")
