# scripts/site gathers the pages beside a copy of this file.
site_name: weft
docs_dir: pages
use_directory_urls: false
theme: {name: readthedocs, highlightjs: false}
strict: true
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn, absolute_links: warn}

nav:
  - Home: README.md
  - Starting: [docs/guide.md, docs/installing.md, docs/command.md, docs/porting.md]
  - Other languages: [docs/c.md, docs/fortran.md, docs/python.md, docs/petsc.md]
  - Solvers: [docs/solve.md, docs/troubleshooting.md, docs/solvers.md, docs/multigrid.md, docs/eigenvalues.md]
  - Sparse: [docs/sparse.md, docs/tuning.md, docs/formats.md, docs/matrix-operations.md, docs/graphs.md, docs/matrix-market.md]
  - Dense: [docs/vectors.md, docs/arrays.md, docs/dense.md, docs/farthest-pair.md]
  - Spaces: [docs/device.md, docs/kokkos.md, docs/mpi.md, docs/other-data.md, docs/same-bits.md]
  - Reference: [docs/reference.md, Headers: headers/files.html, docs/performance.md, CHANGELOG.md]
  - Developing: [docs/architecture.md, docs/building.md, CONTRIBUTING.md]
