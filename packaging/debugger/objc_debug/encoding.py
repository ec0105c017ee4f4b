"""Turns type encodings into C."""

import re

SCALARS = {
    "c": "signed char",
    "C": "unsigned char",
    "s": "short",
    "S": "unsigned short",
    "i": "int",
    "I": "unsigned int",
    "l": "long",
    "L": "unsigned long",
    "q": "long long",
    "Q": "unsigned long long",
    "f": "float",
    "d": "double",
    "D": "long double",
    "B": "bool",
    "v": "void",
    "*": "char *",
    "@": "id",
    "#": "Class",
    ":": "SEL",
}
WIDE_INTEGERS = {"t": "__int128", "T": "unsigned __int128"}
QUALIFIERS = "rnNoORVA|"
# The older ABIs give a position and a storage type before the width.
BIT_FIELD = re.compile(r"b(?:(?P<position>\d+)(?P<storage>[a-zA-Z]))?(?P<width>\d+)")
ARRAY = re.compile(r"\[(?P<length>\d+)(?P<element>.*)\]")
RECORD = re.compile(r"[{(](?P<name>[^=})]*)")


def bare(encoding: str) -> str:
    return encoding.lstrip(QUALIFIERS)


def split_signature(signature: str) -> list[str]:
    """The result's type and then each argument's, without qualifiers or frame offsets."""
    types, depth, start = [], 0, 0
    for token in re.finditer(r'"[^"]*"|@\?|.', signature):
        text, following = token[0], signature[token.end() : token.end() + 1]
        depth += (text in "{([<") - (text in "})]>")
        if depth == 0 and text in "+-0123456789":
            start = token.end()
        elif depth == 0 and text not in QUALIFIERS + "^j!" and following not in ('"', "<"):
            types.append(bare(signature[start : token.end()]))
            start = token.end()
    return types


def spell(encoding: str) -> str:
    """For people. What C cannot say in a few words stays an encoding."""
    encoding = bare(encoding)
    if encoding.startswith("@?"):
        return "block"
    if named := re.fullmatch(r'@"(.+)"', encoding):
        return f"id{named[1]}" if named[1].startswith("<") else f"{named[1]} *"
    if encoding.startswith("^"):
        return "function *" if encoding == "^?" else f"{spell(encoding[1:])} *".replace("* *", "**")
    if array := ARRAY.fullmatch(encoding):
        return f"{spell(array['element'])}[{array['length']}]"
    if encoding.startswith("j"):
        return f"_Complex {spell(encoding[1:])}"
    if bits := BIT_FIELD.fullmatch(encoding):
        return f"{spell(bits['storage'] or 'I')}:{bits['width']}"
    if record := RECORD.match(encoding):
        keyword = "struct" if encoding.startswith("{") else "union"
        return f"{keyword} {record['name'].replace('?', '{...}')}"
    return (SCALARS | WIDE_INTEGERS).get(encoding, encoding or "?")
