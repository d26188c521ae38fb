"""Sparse solvers with the same bits on every CPU and GPU, for the matrices of SciPy, CuPy and PyTorch."""

from . import _core
from ._matrix import Matrix, tune
from ._solvers import ConvergenceWarning, Info, Multigrid, NoConvergence, Solver, eigs, solve

__all__ = ["ConvergenceWarning", "Info", "Matrix", "Multigrid", "NoConvergence", "Solver", "eigs", "solve", "tune"]
__version__ = _core.version()
