"""Usage: units.py BUILD_DIR

In a unit of several files, one file's local function can hide or overload the one that a later file
means, and the compiler says nothing. So in the library and the command, a later file may not use its name.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from commands import sources_of

COMMENT_OR_STRING = re.compile(r'//(?! namespace).*|"(\\.|[^"\\\n])*"')
UNNAMED_NAMESPACE = re.compile(r"^namespace \{\n(.*?)^\}  // namespace$", re.DOTALL | re.MULTILINE)
FUNCTION = re.compile(r"^[\w\[][^(={\n]*[ *&](\w+)\(", re.MULTILINE)


def faults(files: list[Path]) -> Iterator[str]:
    owners: dict[str, Path] = {}
    for file in files:
        code = COMMENT_OR_STRING.sub("", file.read_text())
        for name, owner in owners.items():
            if re.search(rf"(?<![\w.>:]){name}\(", code):
                yield f"{file}: {name} may mean the local function of {owner}; rename one"
        for block in UNNAMED_NAMESPACE.findall(code):
            owners.update(dict.fromkeys(FUNCTION.findall(block), file))


def main(build: Path) -> int:
    units = [unit for folder in ("src", "tools") for unit in (build / folder).glob("**/units/*/*.cpp")]
    found = [fault for unit in units for fault in faults(sources_of(unit, build))]
    print(*found, f"{len(units)} units, {len(found)} clashes of names", sep="\n")
    return 1 if found or not units else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
