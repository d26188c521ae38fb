#include <petscksp.h>

#include <algorithm>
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
  Petsc(const GlobalRows& rows, std::int64_t first, PetscInt block = 1) {
    check(PetscInitializeNoArguments());
    const auto n = static_cast<PetscInt>(rows.rows());
    const auto offsets = weft::copy_to<PetscInt>(weft::Serial{}, rows.offsets());
    const auto columns = weft::copy_to<PetscInt>(weft::Serial{}, rows.columns());
    check(MatCreateMPIAIJWithArrays(PETSC_COMM_WORLD, n, n, PETSC_DETERMINE, PETSC_DETERMINE,
                                    offsets.data(), columns.data(), rows.values().data(), &A));
    if (block > 1) check(MatSetBlockSize(A, block));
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

  [[nodiscard]] std::int64_t solve(const char* options, bool is_symmetric, double* solution) const {
    check(PetscOptionsClear(nullptr));
    check(PetscOptionsInsertString(nullptr, options));
    KSP whole = nullptr;
    check(KSPCreate(PETSC_COMM_WORLD, &whole));
    check(KSPSetOperators(whole, A, A));
    check(KSPSetType(whole, is_symmetric ? KSPCG : KSPBCGS));
    check(KSPSetNormType(whole, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetTolerances(whole, 1e-8, 0, PETSC_DEFAULT, 300));
    check(KSPSetFromOptions(whole));
    check(VecPlaceArray(x, solution));
    check(KSPSolve(whole, b, x));
    check(VecResetArray(x));
    PetscInt iterations = 0;
    check(KSPGetIterationNumber(whole, &iterations));
    check(KSPDestroy(&whole));
    return iterations;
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

std::vector<WholeSolver> petsc_multigrids(
    const GlobalRows& rows, std::int64_t first, weft::VectorView<const double, weft::Serial> b,
    bool is_symmetric, weft::VectorView<const double, weft::Serial> coordinates) {
  const auto petsc = std::make_shared<Petsc>(rows, first, coordinates.empty() ? 1 : 3);
  const auto overwrite = [](Vec to, weft::VectorView<const double, weft::Serial> from) {
    double* elements = nullptr;
    check(VecGetArray(to, &elements));
    std::copy_n(from.data(), from.size(), elements);
    check(VecRestoreArray(to, &elements));
  };
  overwrite(petsc->b, b);
  if (!coordinates.empty()) {
    MatNullSpace modes = nullptr;
    overwrite(petsc->x, coordinates);
    check(MatNullSpaceCreateRigidBody(petsc->x, &modes));
    check(MatSetNearNullSpace(petsc->A, modes));
    check(MatNullSpaceDestroy(&modes));
  }
  const std::string boomer =
      "-pc_type hypre -pc_hypre_boomeramg_interp_type ext+i -pc_hypre_boomeramg_P_max 4 "
      "-pc_hypre_boomeramg_relax_type_down SOR/Jacobi -pc_hypre_boomeramg_relax_type_up "
      "backward-SOR/Jacobi "
      "-pc_hypre_boomeramg_no_CF -pc_hypre_boomeramg_coarsen_type HMIS ";
  const std::string gamg = "-pc_type gamg -mg_levels_pc_type jacobi ";
  const auto with = [&](const char* name, const std::string& options) {
    return WholeSolver{name, [=](weft::VectorView<double, weft::Serial> x) {
                         return petsc->solve(options.c_str(), is_symmetric, x.data());
                       }};
  };
  return {with("hypre", boomer),
          with("hypre, 0.5", boomer + "-pc_hypre_boomeramg_strong_threshold 0.5"),
          with("hypre, aggressive", boomer + "-pc_hypre_boomeramg_agg_nl 1"), with("GAMG", gamg)};
}

}  // namespace bench::distributed
