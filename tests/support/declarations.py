"""Writes the components' payloads as TypeScript: `python -m tests.support.declarations`."""

import inspect
import json
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from amr_workbench.ui.components import payloads

FILE = Path(payloads.__file__).with_name("scripts") / "payloads.d.ts"
_HEADER = "// Written from payloads.py by `python -m tests.support.declarations`. Do not edit."
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def _typescript(hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        return hint.__name__
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (Union, UnionType):
        return " | ".join(map(_typescript, arguments))
    if origin is list:
        return f"Array<{_typescript(arguments[0])}>"
    if origin is dict:
        return f"Record<{_typescript(arguments[0])}, {_typescript(arguments[1])}>"
    return _PLAIN[hint]


def _interface(record):
    lines = []
    if record.__doc__:
        comment = [f" * {line}".rstrip() for line in inspect.cleandoc(record.__doc__).splitlines()]
        lines += ["/**", *comment, " */"]
    lines.append(f"export interface {record.__name__} {{")
    for name, hint in get_type_hints(record).items():
        mark = "?" if name in record.__optional_keys__ else ""
        lines.append(f"    {name}{mark}: {_typescript(hint)};")
    return "\n".join([*lines, "}"])


def declarations():
    parts = [_HEADER]
    for name, value in vars(payloads).items():
        if is_typeddict(value):
            parts.append(_interface(value))
        elif get_origin(value):
            parts.append(f"export type {name} = {_typescript(value)};")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    FILE.write_text(declarations(), encoding="utf-8")
