#include <petscksp.h>

#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "contenders.hpp"

namespace bench::distributed {
namespace {

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc failed with " + std::to_string(code));
}

struct Petsc {
  Petsc(const GlobalRows& rows, std::int64_t first) {
    check(PetscInitializeNoArguments());
    const auto n = static_cast<PetscInt>(rows.rows());
    const auto offsets = weft::copy_to<PetscInt>(weft::Serial{}, rows.offsets());
    const auto columns = weft::copy_to<PetscInt>(weft::Serial{}, rows.columns());
    check(MatCreateMPIAIJWithArrays(PETSC_COMM_WORLD, n, n, PETSC_DETERMINE, PETSC_DETERMINE,
                                    offsets.data(), columns.data(), rows.values().data(), &A));
    PetscInt own_first = 0;
    check(MatGetOwnershipRange(A, &own_first, nullptr));
    if (own_first != first) throw std::runtime_error("PETSc has other rows");
    check(MatCreateVecs(A, &x, &b));
    check(VecSet(b, 1));
    check(KSPCreate(PETSC_COMM_WORLD, &solver));
    check(KSPSetOperators(solver, A, A));
    check(KSPSetType(solver, KSPCG));
    PC M = nullptr;
    check(KSPGetPC(solver, &M));
    check(PCSetType(M, PCJACOBI));
  }
  Petsc(const Petsc&) = delete;
  Petsc& operator=(const Petsc&) = delete;
  ~Petsc() {
    KSPDestroy(&solver);
    VecDestroy(&b);
    VecDestroy(&x);
    MatDestroy(&A);
  }

  [[nodiscard]] double iterate(KSPNormType type, std::int64_t count) const {
    check(KSPSetNormType(solver, type));
    check(KSPSetTolerances(solver, 0, 0, PETSC_DEFAULT, static_cast<PetscInt>(count)));
    check(KSPSolve(solver, b, x));
    PetscReal norm = 0;
    check(VecNorm(x, NORM_2, &norm));
    return norm;
  }

  Mat A = nullptr;
  Vec b = nullptr;
  Vec x = nullptr;
  KSP solver = nullptr;
};

}  // namespace

std::vector<Solver> petsc_solvers(const GlobalRows& rows, std::int64_t first) {
  const auto petsc = std::make_shared<Petsc>(rows, first);
  const auto with = [petsc](KSPNormType type) {
    return [petsc, type](std::int64_t count) { return petsc->iterate(type, count); };
  };
  return {{"PETSc", with(KSP_NORM_UNPRECONDITIONED)},
          {"PETSc, natural norm", with(KSP_NORM_NATURAL)}};
}

}  // namespace bench::distributed
