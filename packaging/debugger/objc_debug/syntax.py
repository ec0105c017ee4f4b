"""Cuts an expression for `po` into tokens. A bracket and all that it encloses is one token."""

import re
from dataclasses import dataclass

from .program import Error

TOKEN = re.compile(
    r"""[@L]?"(?:\\.|[^"\\])*" | L?'(?:\\.|[^'\\])*' | \.?\d(?:[eEpP][-+]|[\w.])* | @?[\w$]+
    | -> | :: | \+\+ | -- | && | \|\| | <<=? | >>=? | [-+*/%&|^<>=!]= | \S""",
    re.VERBOSE,
)
NAME = re.compile(r"(?!\d)[\w$]+")
BRACKETS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Send:
    receiver: list[str]
    selector: str
    # Those of a variadic method follow the named ones.
    arguments: list[list[str]]


def tokens_of(expression: str) -> list[str]:
    tokens, closers, start = [], list[str](), 0
    for token in TOKEN.finditer(expression):
        start = start if closers else token.start()
        if token[0] in BRACKETS:
            closers.append(BRACKETS[token[0]])
        elif token[0] in BRACKETS.values() and (not closers or closers.pop() != token[0]):
            raise Error(f"the expression has a stray {token[0]}")
        if not closers:
            tokens.append(expression[start : token.end()])
    if closers:
        raise Error(f"the expression lacks a {closers[-1]}")
    return tokens


def is_operand(token: str) -> bool:
    return bool(re.search(r"""[\w$"'(\[{]""", token))


def parse_send(token: str) -> Send | None:
    if not token.startswith("["):
        return None
    inside = tokens_of(token[1:-1])
    parts, selector, conditions = [list[str]()], "", 0
    for each in inside:
        if each == ":" and not conditions and len(parts[-1]) > 1:
            is_named = NAME.fullmatch(parts[-1][-1]) and _ends_operand(parts[-1][:-1])
            selector += f"{parts[-1].pop() if is_named else ''}:"
            parts.append([])
        elif each == ":" and not conditions and selector:
            selector += ":"
            parts.append([])
        elif each == "," and selector:
            parts.append([])
        else:
            conditions += (each == "?") - (each == ":")
            parts[-1].append(each)
    if selector:
        return Send(parts[0], selector, parts[1:])
    if len(inside) > 1 and NAME.fullmatch(inside[-1]) and _ends_operand(inside[:-1]):
        return Send(inside[:-1], inside[-1], [])
    return None


def _ends_operand(tokens: list[str]) -> bool:
    return is_operand(tokens[-1]) or (tokens[-1] in ("++", "--") and len(tokens) > 1)
