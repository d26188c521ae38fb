"""Usage: tidy.py BUILD FILE...  Runs clang-tidy on the files.

Most of clang-tidy's time goes into the headers of the standard library, GoogleTest and CUB. So files
whose flags agree are included into one translation unit, which pays for those once.
"""

import re
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import JOBS, ROOT, Command, Commands, is_header, run

TIDY = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
# These are read through the files that include them. Read first, they would declare every operation
# `extern`, and leave no instance to lint.
INCLUDED_LATE = ("instances.hpp", "instantiate.hpp", "operations.hpp")
STORE_HINT = "template <class T> __device__ void __stcs(T*, T);  // NOLINT\n"


def cuda_flags(nvcc: str, folder: str) -> list[str]:
    """clang 19 reads CUDA 13 given CCCL's folder, a header that CUDA has since dropped, and the
    cache hints, which it lacks."""
    toolkit = Path(nvcc).resolve().parent.parent
    Path(folder, "texture_fetch_functions.h").touch()
    hints = Path(folder, "hints.h")
    hints.write_text("".join(f"template <class T> __device__ T {load}(const T*);  // NOLINT\n"
                             for load in ("__ldcg", "__ldcs")) + STORE_HINT)
    return ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}",
            "-foffload-implicit-host-device-templates",  # or no std concept holds in device code
            f"-isystem{toolkit}/include/cccl", f"-isystem{folder}", f"-include{hints}"]


def tidy(command: Command, files: list[Path], *options: str) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, "unit.cpp")
        # Each program's main gets a name of its own.
        unit.write_text("".join(f'#undef main\n#define main main_{i}\n#include "{file}" // NOLINT\n'
                                for i, file in enumerate(files)))
        language = cuda_flags(command.compiler, folder) if command.cuda else []
        # Warnings are g++'s and nvcc's to give.
        return run([*TIDY, *options, unit, "--", "-std=c++20", "-w", "-ferror-limit=0",
                    *language, *command.flags])


def units_of(command: Command, files: list[Path]) -> list[list[Path]]:
    """Splits the files into lists that compile together, as two may define the same local name."""
    if len(files) == 1:
        return [files]
    # With one check that only watches the preprocessor, this costs no more than parsing.
    _, output = tidy(command, files, "--checks=-*,bugprone-macro-parentheses")
    blamed = re.findall(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-", output, re.MULTILINE)
    if not blamed:
        return [files]
    apart = [file for file in files if str(file) in blamed]
    if len(apart) in (0, len(files)):
        apart = files[len(files) // 2:]
    return units_of(command, [f for f in files if f not in apart]) + units_of(command, apart)


def lint(command: Command, files: list[Path]) -> list[tuple[bool, str]]:
    start = time.monotonic()
    units = units_of(command, sorted(files, key=lambda file: (not is_header(file), file)))
    results = [tidy(command, unit) for unit in units]
    print(f"{files[0].relative_to(ROOT)} and {len(files) - 1} more, as {len(units)} units: "
          f"{time.monotonic() - start:.0f} s", flush=True)
    return results


def groups_of(files: list[Path], commands: Commands) -> list[tuple[Command, list[Path]]]:
    """Pairs of a command and its files, the longest jobs first."""
    groups: defaultdict[tuple[object, ...], dict[Path, Command]] = defaultdict(dict)
    for file in files:
        command = commands.of(file)
        top = file.relative_to(ROOT).parts[0]
        if command.cuda:
            key: tuple[object, ...] = (top == "src",)
        else:
            key = top, *(flag for flag in command.flags if flag.startswith("-DWEFT_TEST_SPACE"))
        groups[command.cuda, key][file] = command

    def merged(group: dict[Path, Command]) -> tuple[Command, list[Path]]:
        flags = dict.fromkeys(flag for command in group.values() for flag in command.flags)
        return next(iter(group.values()))._replace(flags=tuple(flags)), list(group)

    return sorted(map(merged, groups.values()), key=lambda g: (not g[0].cuda, -len(g[1])))


def main(build: Path, *given: Path) -> int:
    commands = Commands(build.resolve())
    absent = [file for file in given if file.match("peer_*") and not commands.has(file)]
    for file in absent:
        print(f"{file.relative_to(ROOT)} is left out, as its library isn't installed")
    # .ci/bindings has the headers that Python's module needs, and lints it.
    files = [file for file in given if file not in absent and not file.match("bindings/python/*")]
    groups = groups_of([file for file in files if file.name not in INCLUDED_LATE], commands)
    failed = False
    findings: dict[str, str] = {}  # in order, and once each although many units include the same header
    with ThreadPoolExecutor(JOBS) as pool:
        for results in pool.map(lambda group: lint(*group), groups):
            for passed, output in results:
                failed |= not passed
                output = re.sub(r"(?m)^\d+ warnings? .*generated.*\n", "", output)
                for finding in re.split(r"(?m)^(?=\S+:\d+:\d+: error: )", output):
                    findings.setdefault(finding.partition("\n")[0], finding)
    print(*findings.values(), sep="", end="")
    print(f"clang-tidy {'failed' if failed else 'passed'} on {len(files)} files")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
