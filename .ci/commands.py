"""How each file of the project is compiled, from a build's compile_commands.json."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
JOBS = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count()))


class Command(NamedTuple):
    compiler: str
    cuda: bool
    flags: tuple  # those that decide what the code means, spelt as any compiler takes them


def is_header(path):
    return path.suffix in (".hpp", ".cuh")


def run(arguments):
    """Whether the program succeeded, and what it printed."""
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode == 0, done.stdout


def _sources(source, build, flags=()):
    """The project's files that a compiled one stands for, each with the flags that it adds."""
    if build not in source.parents:
        yield source, flags
        return
    # weft_source_for_space wraps a source in a file that defines one macro, and a unity build wraps
    # several.
    text = source.read_text()
    macro = re.match(r"#define (\w+) (\S+)\n", text)
    for name in re.findall(r'^#include "(/.+)"', text, re.MULTILINE):
        yield from _sources(Path(name).resolve(), build, (f"-D{macro[1]}={macro[2]}",) if macro else flags)


def _parse(entry, build):
    compiler, *words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", entry["command"]))
    given = [w for w in words if w.startswith(("-D", "-I", "-isystem", "-fopenmp", "-m"))]
    for source, added in _sources(Path(entry["file"]).resolve(), build):
        macros = sorted({flag for flag in [*given, *added] if flag.startswith("-D")})
        flags = macros + [flag for flag in given if not flag.startswith("-D")]
        yield source, Command(compiler, "cu" in words, tuple(flags))


def _packages(path):
    """Those of the optional packages that a file is named for."""
    return {name for name in ("kokkos", "mpi") if name in path.relative_to(ROOT).with_suffix("").parts}


class Commands:
    def __init__(self, build):
        entries = json.loads((build / "compile_commands.json").read_text())
        self._compiled = [pair for entry in entries for pair in _parse(entry, build)]

    def has(self, path):
        return any(source == path for source, _ in self._compiled)

    def of(self, path):
        """One command for a file. Where it has none, that of the nearest source that has one."""

        def fitness(candidate):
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
