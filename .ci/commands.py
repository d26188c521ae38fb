"""How each file of the project is compiled, from a build's compile_commands.json."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
JOBS = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))


class Command(NamedTuple):
    compiler: str
    cuda: bool
    flags: tuple[str, ...]  # those that decide what the code means, spelt as any compiler takes them


def is_header(path: Path) -> bool:
    return path.suffix in (".hpp", ".cuh")


def run(arguments: Sequence[str | Path]) -> tuple[bool, str]:
    """Whether the program succeeded, and what it printed."""
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.returncode == 0, done.stdout


def sources_of(source: Path, build: Path) -> list[Path]:
    """The project's files that a compiled one stands for. weft_unit wraps several in one."""
    if build not in source.parents:
        return [source]
    return [Path(name) for name in re.findall(r'^#include "(/.+)"', source.read_text(), re.MULTILINE)]


def _parse(entry: dict[str, str], build: Path) -> Iterator[tuple[Path, Command]]:
    compiler, *words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", entry["command"]))
    macros = sorted({word for word in words if word.startswith("-D")})
    others = [word for word in words if word.startswith(("-I", "-isystem", "-fopenmp", "-m"))]
    for source in sources_of(Path(entry["file"]).resolve(), build):
        yield source.resolve(), Command(compiler, "cu" in words, (*macros, *others))


def _packages(path: Path) -> set[str]:
    """Those of the optional packages that a file is named for."""
    return {name for name in ("kokkos", "mpi") if re.search(rf"(^|/){name}[/._]", str(path.relative_to(ROOT)))}


class Commands:
    def __init__(self, build: Path) -> None:
        entries = json.loads((build / "compile_commands.json").read_text())
        self._compiled = [pair for entry in entries for pair in _parse(entry, build)]

    def has(self, path: Path) -> bool:
        return any(source == path for source, _ in self._compiled)

    def of(self, path: Path) -> Command:
        """One command for a file. Where it has none, that of the nearest source that has one."""

        def fitness(candidate: tuple[Path, Command]) -> tuple[int, ...]:
            source, command = candidate
            return (
                source == path,
                _packages(path) <= _packages(source),
                command.cuda == (path.suffix in (".cu", ".cuh")),
                len(Path(os.path.commonpath([source, path])).parts),
                source.parent == path.parent,
                # A public header has no source near it, and is compiled as a user would.
                ROOT / "src" not in source.parents,
                ROOT / "examples" in source.parents,
                # Of a file's spaces, OpenMP reaches the most host code.
                any(flag.endswith("=weft::OpenMP") for flag in command.flags),
            )

        return max(self._compiled, key=fitness)[1]
