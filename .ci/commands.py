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


def _parse(entry, build):
    source = Path(entry["file"]).resolve()
    compiler, *words = shlex.split(re.sub(r"-isystem[ =]", "-isystem", entry["command"]))
    flags = [w for w in words if w.startswith(("-D", "-I", "-isystem", "-fopenmp", "-m"))]
    # weft_source_for_space wraps a source in a file that defines one macro.
    if build in source.parents:
        wrapper = re.match(r'#define (\w+) (\S+)\n#include "(.+)"', source.read_text())
        if wrapper:
            flags.append(f"-D{wrapper[1]}={wrapper[2]}")
            source = Path(wrapper[3]).resolve()
    flags = sorted({f for f in flags if f.startswith("-D")}) + [f for f in flags if f[:2] != "-D"]
    return source, Command(compiler, "cu" in words, tuple(flags))


class Commands:
    def __init__(self, build):
        entries = json.loads((build / "compile_commands.json").read_text())
        self._compiled = [_parse(entry, build) for entry in entries]

    def has(self, path):
        return any(source == path for source, _ in self._compiled)

    def of(self, path):
        """One command for a file. Where it has none, that of the nearest source that has one."""

        def fitness(candidate):
            source, command = candidate
            return (
                source == path,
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
