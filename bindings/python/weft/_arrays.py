"""What weft needs of NumPy, CuPy and PyTorch. It imports neither of the last two: an array brings its library."""

import sys
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
DType: TypeAlias = np.dtype[Any]


class Library:
    """NumPy on the host, or CuPy on one GPU. They have one interface."""

    def __init__(self, module: Any, device: int = -1) -> None:
        self.module = module
        self.device = device

    def stream(self) -> int:
        """The one on which the library now queues its work."""
        return 0 if self.device < 0 else int(self.module.cuda.get_current_stream(self.device).ptr)

    def stream_owner(self) -> object:
        """The object with which that stream ends."""
        return None if self.device < 0 else self.module.cuda.get_current_stream(self.device)

    def dtype_of(self, array: Array) -> DType:
        dtype: DType = array.dtype
        return dtype

    def columns(self, array: Array, dtype: DType, *, copy: bool = False) -> Array:
        """With that type, and each column contiguous. It is copied only if it must be."""
        if self.device >= 0:
            with self.module.cuda.Device(self.device):
                return array.astype(dtype, order="F", copy=copy)
        array = array.astype(dtype, order="F", copy=copy)
        return array if array.flags.aligned else array.copy(order="F")

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        if self.device >= 0:
            with self.module.cuda.Device(self.device):
                return self.module.empty(shape, dtype, order="F")
        return np.empty(shape, dtype, order="F")

    def zeros(self, shape: tuple[int, ...], dtype: DType) -> Array:
        array = self.empty(shape, dtype)
        array[...] = 0
        return array


class Torch(Library):
    """PyTorch on the host, or on one GPU."""

    def stream(self) -> int:
        return 0 if self.device < 0 else int(self.module.cuda.current_stream(self.device).cuda_stream)

    def stream_owner(self) -> object:
        return None if self.device < 0 else self.module.cuda.current_stream(self.device)

    def dtype_of(self, array: Array) -> DType:
        return np.dtype(str(array.dtype).removeprefix("torch."))

    def columns(self, array: Array, dtype: DType, *, copy: bool = False) -> Array:
        plain = array.detach().resolve_conj().resolve_neg().to(getattr(self.module, dtype.name), copy=copy)
        return plain.t().contiguous().t() if plain.ndim == 2 else plain.contiguous()

    def empty(self, shape: tuple[int, ...], dtype: DType) -> Array:
        device = "cpu" if self.device < 0 else f"cuda:{self.device}"
        return self.module.empty(shape[::-1], dtype=getattr(self.module, dtype.name), device=device).t()


NUMPY = Library(np)


def adopt(array: Array) -> tuple[Library, Array]:
    """The library of an array, and the array. Anything that is neither CuPy's nor PyTorch's becomes NumPy's."""
    if type(array) is np.ndarray:
        return NUMPY, array
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        if array.device.type not in ("cpu", "cuda"):
            raise ValueError(f"weft can't reach a tensor on {array.device}")
        return Torch(torch, array.device.index if array.is_cuda else -1), array
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return Library(cupy, array.device.id), array
    if hasattr(array, "toarray"):
        raise TypeError("a vector must be dense; call its toarray()")
    if isinstance(array, np.ma.MaskedArray) and array.mask.any():
        raise ValueError("an array has masked elements; fill them first")
    is_foreign = hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
    return NUMPY, np.from_dlpack(array) if is_foreign else np.asarray(array)


def value_type(*dtypes: DType) -> DType:
    """The least of weft's four types that holds them all. Integers count as float64."""
    for dtype in dtypes:
        if dtype.kind not in "biufc" or dtype.itemsize > (16 if dtype.kind == "c" else 8):
            raise TypeError(f"weft has no arithmetic in {dtype}; convert it to float64 or complex128")
    return np.result_type(np.float32, *(np.float64 if dtype.kind in "biu" else dtype for dtype in dtypes))
