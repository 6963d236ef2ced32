"""What annotations say about the shape of an input."""

import inspect
import re

# How a rule file spells each shape.
ANNOTATIONS = {"int": "int", "tuple": "tuple[int, ...]", "multiset": "Multiset", "other": "str"}


def shape_of(parameter: inspect.Parameter) -> str:
    """`int`, `tuple`, `multiset` or `other`."""
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return "int"
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = re.sub(r"\w+\.(?=\w)|\s", "", text).lower()
    return {"int": "int", "tuple[int,...]": "tuple", "list[int]": "tuple", "multiset": "multiset"}.get(text, "other")
