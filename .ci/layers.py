"""Usage: layers.py FILE...  Checks that the files keep to the layers of docs/architecture.md."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A file may include its own layer and those before it.
LAYERS = """base primitives dense batched sparse tuned formats distributed graph precond multigrid krylov solver
eigen io mpi top""".split()
# A folder is the layer of its name, but for these. space/ is the public face of the primitives.
FOLDER_LAYERS = {"detail": "base", "vendor": "sparse"} | dict.fromkeys(("space", "runtime", "simd"), "primitives")
FILE_LAYERS = {
    "base": {"complex.hpp", "config.hpp", "error.hpp", "macros.hpp", "value.hpp", "impl/generic/lambda.hpp"},
    "primitives": {"impl/generic/instantiate.hpp"},
    "dense": {"impl/cuda/vendor/cublas.hpp", "impl/cuda/vendor/cusolver.hpp"},
    "sparse": {"view_of.hpp"},
    "multigrid": {"precond/registry.hpp", "impl/generic/precond/registry.cpp"},
}

# The only files of core/ that include src/impl.
GATEWAYS = {
    "primitives/backends.hpp",
    "tuned/detail/backends.hpp",
    "space/collectives.cuh",
    "space/occupancy.cuh",
    "kokkos.hpp",
}
# The other folders of src/impl that each may include.
BUILDS_ON = {
    "generic": set[str](),
    "serial": {"generic"},
    "openmp": {"generic", "serial"},
    "cuda": {"generic"},
    "portable": {"generic", "serial"},
    "kokkos": {"generic", "portable"},
}
MOST_LOOSE_FILES = 12
CROWDED = ("core/weft/detail", "src/impl/generic", "src/impl/cuda")


def layer_of(name: str) -> str:
    """The layer of `<weft/NAME>`."""
    for layer, names in FILE_LAYERS.items():
        if name in names:
            return layer
    *folders, _ = re.sub(r"^impl/\w+/", "", name).split("/")
    return FOLDER_LAYERS.get(folders[0], folders[0]) if folders else "top"


def back_end_of(name: str) -> str | None:
    return name.split("/")[1] if name.startswith("impl/") else None


def name_of(path: str) -> str | None:
    """A library file's name below `weft/`. The sources of src/base and src/io count as modules'."""
    for folder, start in (("core/weft/", ""), ("src/impl/", "impl/"), ("src/base/", "space/"), ("src/io/", "io/")):
        if path.startswith(folder):
            return start + path.removeprefix(folder)
    return None


def fault_of_include(name: str, included: str) -> str | None:
    own, other = layer_of(name), layer_of(included)
    if other in LAYERS and LAYERS.index(other) > LAYERS.index(own):
        return f"{own} is below {other}"
    ours, theirs = back_end_of(name), back_end_of(included)
    if theirs is None or theirs == ours:
        return None
    if ours is None:
        return None if name in GATEWAYS else "only a gateway reaches src/impl"
    return None if theirs in BUILDS_ON[ours] else f"{ours} doesn't build on {theirs}"


def faults_of_line(path: str, line: str) -> Iterator[str]:
    name = name_of(path)
    include = re.match(r'#include [<"](.+)[>"]', line)
    if include and "../" in include[1] and not path.startswith("examples/"):
        yield "an include mustn't climb out of its folder"
    elif include and include[1].startswith("weft/"):
        included = include[1].removeprefix("weft/")
        if name is not None and (fault := fault_of_include(name, included)):
            yield f"includes {included}, but {fault}"
        if name is None and path.startswith(("tools/", "examples/")) and re.search(r"\b(impl|detail)/", included):
            yield f"includes {included}, which isn't public"
    if name is not None and back_end_of(name) == "generic" and re.search(r"\b(Host|Cuda|Portable)Space\b", line):
        yield "generic code tests the space; put the difference in the module's Kernels"


def faults(paths: list[str]) -> Iterator[str]:
    for path in paths:
        if (name := name_of(path)) is not None and layer_of(name) not in LAYERS:
            yield f"{path}: its folder is none of the layers"
            continue
        for number, line in enumerate((ROOT / path).read_text().splitlines(), 1):
            yield from (f"{path}:{number}: {fault}" for fault in faults_of_line(path, line))
    loose = Counter(str(Path(path).parent) for path in paths)
    for folder in CROWDED:
        if loose[folder] > MOST_LOOSE_FILES:
            yield f"{folder}: {loose[folder]} loose files, of at most {MOST_LOOSE_FILES}"


def main(*files: Path) -> int:
    found = list(faults([str(file.relative_to(ROOT)) for file in files]))
    print(*found, f"{len(files)} files, {len(found)} faults of layering", sep="\n")
    return 1 if found or not files else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
