from spack.package import *


class Weft(CMakePackage, CudaPackage):
    """Sparse and dense algebra with the same bits on Serial, OpenMP, CUDA and Kokkos."""

    # Build from a checkout, with `spack dev-build weft@0.2.0`.
    version("0.2.0")

    variant("openmp", default=True, description="Build the OpenMP space")
    variant("libarchive", default=True, description="Read matrices from archives")
    variant("suitesparse", default=True, description="Build the sparse direct solver")
    variant("shared", default=False, description="Build a shared library")
    variant("tools", default=True, description="Build the weft command")
    variant("blas", default=True, description="Run large dense algebra on the CPU through BLAS and LAPACK")
    variant("kokkos", default=False, description="Bring Kokkos, for weft::kokkos")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("petsc", default=False, description="Build the plug-in for PETSc")
    variant("mpi", default=False, description="Bring MPI, for weft::mpi")

    depends_on("cxx", type="build")
    depends_on("c", type="build")
    depends_on("fortran", when="+fortran", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("zlib-api")
    depends_on("libarchive@3.4:", when="+libarchive")
    depends_on("suite-sparse", when="+suitesparse")
    depends_on("cuda@12.4:", when="+cuda")
    depends_on("cli11@2.1:", when="+tools", type="build")
    depends_on("nlohmann-json@3.9:", when="+tools", type="build")
    depends_on("kokkos@3.4:", when="+kokkos")
    depends_on("blas", when="+blas")
    depends_on("lapack", when="+blas")
    depends_on("mpi", when="+mpi")
    depends_on("petsc@3.18: +shared+mpi", when="+petsc")
    depends_on("pkgconfig", when="+petsc", type="build")
    depends_on("googletest+gmock", type="test")

    conflicts("%gcc@:11", msg="weft needs the C++20 of g++ 12")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPUs, as in cuda_arch=90")

    def cmake_args(self):
        args = [
            self.define_from_variant("WEFT_ENABLE_OPENMP", "openmp"),
            self.define_from_variant("WEFT_ENABLE_CUDA", "cuda"),
            self.define_from_variant("WEFT_ENABLE_LIBARCHIVE", "libarchive"),
            self.define_from_variant("WEFT_ENABLE_SUITESPARSE", "suitesparse"),
            self.define_from_variant("WEFT_BUILD_TOOLS", "tools"),
            self.define_from_variant("WEFT_BUILD_FORTRAN", "fortran"),
            self.define_from_variant("WEFT_BUILD_PETSC", "petsc"),
            self.define_from_variant("WEFT_WITH_KOKKOS", "kokkos"),
            self.define_from_variant("WEFT_WITH_MPI", "mpi"),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define("WEFT_BUILD_TESTS", self.run_tests),
            self.define("WEFT_BUILD_EXAMPLES", False),
        ]
        if self.spec.satisfies("+blas"):
            args.append(self.define("BLAS_LIBRARIES", self.spec["blas"].libs.joined(";")))
            args.append(self.define("LAPACK_LIBRARIES", self.spec["lapack"].libs.joined(";")))
        else:
            args.append(self.define("CMAKE_DISABLE_FIND_PACKAGE_BLAS", True))
        if self.spec.satisfies("+cuda"):
            architectures = self.spec.variants["cuda_arch"].value
            args.append(self.define("CMAKE_CUDA_ARCHITECTURES", architectures))
        return args
