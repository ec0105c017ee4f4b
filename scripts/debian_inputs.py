"""Input of any size for Debian's Objective-C programs; the same bytes every time."""

import io
import zipfile


def zip_archive(files: int) -> bytes:
    """Small deflated text files in a few folders."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number in range(files):
            entry = zipfile.ZipInfo(f"folder{number % 20}/file{number}.txt", (2020, 1, 2, 3, 4, 6))
            archive.writestr(entry, f"line {number}\n" * (number % 50 + 5), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def property_list(entries: int) -> bytes:
    """A dictionary of nested records, in OpenStep's text format."""
    records = "".join(
        f'  key{n} = {{ name = "Entry {n}"; values = (one, two, {n}); data = <{n:08x}>; }};\n'
        for n in range(entries)
    )
    return f"{{\n{records}}}\n".encode()


def documented_header(classes: int, methods: int) -> bytes:
    """Objective-C interfaces with the comments that autogsdoc reads."""
    lines = ["/** <title>Shapes</title> <author name='Shapes'></author> */"]
    for c in range(classes):
        lines += [f"/** Shape number {c}. */", f"@interface Shape{c} : NSObject", "{ int sides; }"]
        for m in range(methods):
            lines += [
                f"/** Scales the receiver by factor and returns YES if name fits step {m}. */",
                f"- (BOOL) scale{m}: (double)factor named: (NSString *)name;",
            ]
        lines.append("@end")
    return "\n".join([*lines, ""]).encode()


def autogsdoc_command(header: str) -> list[str]:
    """Documents `header` in the current directory."""
    options = ["-GenerateHtml", "NO", "-Project", "Shapes", "-DocumentationDirectory", "."]
    return ["autogsdoc", *options, header]
