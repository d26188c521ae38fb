import _thread
import gc
import pickle
import re
import signal
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as sl

import weft


def line(n, dtype=float):
    return sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n), format="csr").astype(dtype)


def grid(side):
    return sp.kronsum(line(side), line(side), "csr")


@pytest.mark.parametrize("offsets", [np.int32, np.int64, np.uint16])
@pytest.mark.parametrize("columns", [np.int32, np.int64])
def test_any_index_type(offsets, columns):
    A = line(3)
    A.indptr, A.indices = A.indptr.astype(offsets), A.indices.astype(columns)
    x, info = weft.solve(A, [1, 0, 1])
    assert info.converged
    np.testing.assert_allclose(x, 1)


@pytest.mark.parametrize("form", ["coo", "csc", "dia", "lil", "dok", "bsr"])
def test_any_format(form):
    A = sp.csr_array([[2.0, 1.0], [0.0, 4.0]]).asformat(form)
    np.testing.assert_allclose(weft.solve(A, [4, 8])[0], [1, 2])


@pytest.mark.parametrize(
    ("of_A", "of_b", "of_x"),
    [types.split() for types in ("f4 f4 f4", "f4 f8 f8", "i8 i4 f8", "f8 c8 c16", "c8 i8 c16", "f8 >f8 f8")],
)
def test_the_wider_type_counts(of_A, of_b, of_x):
    x, _ = weft.solve(line(3, of_A), np.array([1, 0, 1], of_b))
    assert x.dtype == of_x
    np.testing.assert_allclose(x, 1, rtol=1e-5)


def test_strides_and_columns():
    A, B = 2 * sp.identity(2), np.array([[2.0, 9.0], [4.0, 9.0]])
    np.testing.assert_allclose(weft.solve(A, B[:, 0])[0], [1, 2])
    np.testing.assert_allclose(weft.solve(A, B[::-1, 0])[0], [2, 1])
    X, info = weft.solve(A, B)
    np.testing.assert_allclose(X, B / 2)
    assert len(info.columns) == 2


def test_inputs_stay_as_they_are():
    A = sp.csr_array(([1.0, 1.0, 1.0, 4.0], [1, 0, 0, 1], [0, 3, 4]))
    b, x0 = np.array([4.0, 8.0]), np.ones(2)
    b.flags.writeable = False
    np.testing.assert_allclose(weft.solve(A, b, x0)[0], [1, 2])
    assert list(x0) == [1, 1] and list(A.indices) == [1, 0, 0, 1]


def test_an_array_that_speaks_only_dlpack():
    class Foreign:
        held = np.array([1.0, 0.0, 1.0])

        def __dlpack__(self, **how):
            return self.held.__dlpack__(**how)

        def __dlpack_device__(self):
            return self.held.__dlpack_device__()

    np.testing.assert_allclose(weft.solve(line(3), Foreign())[0], 1)


def test_pytorch():
    torch = pytest.importorskip("torch")
    A = torch.tensor([[2.0, 1.0], [0.0, 4.0]], dtype=torch.float64)
    B = torch.tensor([[4.0, 2.0], [8.0, 0.0]], requires_grad=True)
    X, _ = weft.solve(A.to_sparse(), B)
    assert torch.allclose(X, torch.tensor([[1.0, 1.0], [2.0, 0.0]], dtype=torch.float64))
    assert torch.allclose(weft.tune(A.to_sparse_csr()) @ X[:, 0], B[:, 0].double())


def test_cupy_on_a_stream():
    cupy = pytest.importorskip("cupy")
    import cupyx.scipy.sparse.linalg as linalg
    from cupyx.scipy.sparse import csr_matrix

    A, b = grid(150), np.ones(22500)
    with cupy.cuda.Stream(non_blocking=True):
        on_gpu = csr_matrix(A)
        x, _ = weft.solve(on_gpu, cupy.asarray(b))
        assert np.array_equal(x.get(), weft.solve(A, b)[0])
        assert linalg.cg(on_gpu, cupy.asarray(b), M=weft.Multigrid(on_gpu), maxiter=30)[1] == 0


def test_a_solver_keeps_its_stream_alive():
    cupy = pytest.importorskip("cupy")
    from cupyx.scipy.sparse import csr_matrix

    A, b = csr_matrix(grid(150)), cupy.ones(22500)
    cupy.cuda.Device().synchronize()
    stream = cupy.cuda.Stream(non_blocking=True)
    with stream:
        solver = weft.Solver(A)
    alive = weakref.ref(stream)
    del stream
    gc.collect()
    assert alive() is not None
    assert solver.solve(b)[1].converged
    del solver
    gc.collect()
    assert alive() is None


def test_converted_values_keep_their_order_when_scipy_sorts():
    A = sp.csr_array((np.array([1, 2, 3]), np.array([1, 0, 1], np.int32), np.array([0, 2, 3], np.int32)))
    matrix = weft.Matrix(A)
    A.sort_indices()
    assert list(matrix @ np.array([1.0, 10.0])) == [12, 30]


def test_integers_count_as_double_precision():
    x, _ = weft.solve(sp.identity(2, np.float32, "csr"), np.array([2**24 + 1, 1]))
    assert x[0] == pytest.approx(2**24 + 1, abs=1e-3)


def test_a_view_follows_its_values_and_keeps_them_alive():
    A = line(3)
    view, tuned = weft.Matrix(A), weft.tune(A)
    A.data *= 2
    del A
    gc.collect()
    assert list(view @ [1, 2, 4]) == [0, -2, 12]
    assert list(tuned @ [1, 2, 4]) == [0, -1, 6]
    np.testing.assert_allclose(weft.solve(tuned, [1, 0, 1])[0], 1)


def test_a_solver_has_the_same_bits_on_each_space_and_takes_new_values():
    A, b = grid(150), np.ones(22500)
    solver = weft.Solver(A, space="serial")
    x, info = solver.solve(b)
    assert info.precond == "amg" and np.array_equal(x, weft.solve(A, b)[0])
    solver.update_values(2 * A)
    np.testing.assert_allclose(solver.solve(b, x)[0], x / 2, rtol=1e-6)
    with pytest.raises(ValueError, match="pattern"):
        solver.update_values(sp.identity(22500))


def test_multigrid_preconditions_scipy():
    A, b = grid(60), np.ones(3600)
    M = weft.Multigrid(A)
    assert sl.cg(weft.tune(A), b, M=M, maxiter=12)[1] == 0
    assert sl.bicgstab(A + 1e-3j * sp.identity(3600), b + 0j, M=M, maxiter=12)[1] == 0


@pytest.mark.filterwarnings("ignore:no x can match")
def test_null_spaces_and_coordinates():
    A = line(3).tolil()
    A[0, 0] = A[2, 2] = 1
    for null_space in ("constant", np.ones(3)):
        np.testing.assert_allclose(weft.solve(A, [9, 0, 0], null_space=null_space)[0], [5, -1, -4])
    nodes = np.array([[0, 0], [1, 0], [0, 1]])
    assert weft.solve(line(6), np.ones(6), coordinates=nodes)[1].precond == "amg"
    with pytest.raises(ValueError, match="a row for each node"):
        weft.solve(line(8), np.ones(8), coordinates=nodes)


def test_eigs():
    values, vectors = weft.eigs(line(4), 3)
    np.testing.assert_allclose(values, [0.381966, 1.381966, 2.618034], rtol=1e-6)
    np.testing.assert_allclose(line(4) @ vectors, vectors * values, atol=1e-6)
    np.testing.assert_allclose(weft.eigs(line(4), 1, 2 * sp.identity(4), largest=True)[0], 3.618034 / 2, rtol=1e-6)
    with pytest.raises(weft.NoConvergence):
        weft.eigs(grid(30), max_iters=1)


def test_a_failure_warns():
    with pytest.warns(weft.ConvergenceWarning, match="max-iters"):
        _, info = weft.solve(grid(10), np.ones(100), max_iters=2)
    assert (info.converged, info.iterations) == (False, 2)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: weft.solve(np.eye(3), np.ones(3)), TypeError, "sparse matrix"),
        (lambda: weft.solve(line(3), np.ones(4)), ValueError, "3 rows"),
        (lambda: weft.solve(line(3), np.ones(3), np.ones(2)), ValueError, "x0"),
        (lambda: weft.solve(line(3), np.ones(3), tol=1), ValueError, "solver, precond, rtol"),
        (lambda: weft.solve(line(3), np.ones(3), precond="amg rtol=1"), ValueError, "one word"),
        (lambda: weft.solve(line(3), np.ones(3, np.longdouble)), TypeError, "no arithmetic"),
        (lambda: weft.solve(line(3), line(3)), TypeError, "dense"),
        (lambda: weft.solve(line(3), np.ones(3), space="cuda"), ValueError, "where A's arrays are"),
        (lambda: weft.Solver(line(3)).solve(np.ones(3) * 1j), TypeError, "complex128"),
        (lambda: weft.solve(sp.csr_array(([1.0], [5], [0, 1]), (1, 1)), [1]), ValueError, "5"),
        (lambda: weft.eigs(line(3), line(3)), TypeError, "goes in M="),
        (lambda: weft.eigs(line(3), 1, weft.Multigrid(line(3))), TypeError, "mass matrix"),
        (lambda: weft.solve(line(3), np.ones(3), M=weft.Multigrid(line(3))), TypeError, "M is a Multigrid"),
        (lambda: weft.eigs(line(3), 1, line(4)), ValueError, "A's shape"),
        (lambda: weft.eigs(sp.csr_array([[1, 2], [0, 1]]), 1), ValueError, "symmetric"),
    ],
)
def test_bad_input(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_ctrl_c_stops_a_solve_while_other_threads_run():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    solver = weft.Solver(line(200_000), solver="cg", precond="none", max_iters=10**9)
    b = np.random.default_rng(0).random(200_000)

    def interrupt():
        time.sleep(0.2)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(b)
    assert solver.solve(0 * b)[1].converged


def test_an_inconsistent_b_is_reported():
    A = sp.csr_array([[1.0, -1.0], [-1.0, 1.0]])
    with pytest.warns(weft.ConvergenceWarning, match="70.71% of b"):
        x, info = weft.solve(A, [2, 0], null_space="constant", max_iters=1e3)
    np.testing.assert_allclose([*x, info.inconsistency], [0.5, -0.5, 0.5**0.5])
    assert weft.solve(A, [1, -1], null_space="constant")[1].advice == ""


def test_a_failure_of_eigs_can_cross_processes():
    with pytest.raises(weft.NoConvergence) as raised:
        weft.eigs(grid(30), 3, max_iters=1)
    assert pickle.loads(pickle.dumps(raised.value)).eigenvectors.shape == (900, 3)


def test_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert not names["failed"]
    np.testing.assert_allclose(names["values"][0], 8 * np.sin(np.pi / 402) ** 2)
