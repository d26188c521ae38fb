/* A PETSc program that knows nothing of weft. It solves a Poisson problem on a cube, and then again
 * with new values. Run it with: -dll_append libweft_petsc.so -pc_type weft */
#include <petscdmda.h>
#include <petscksp.h>

static PetscErrorCode assemble(DM grid, Mat A) {
  DMDALocalInfo own;
  PetscCall(DMDAGetLocalInfo(grid, &own));
  for (PetscInt cell = 0; cell < own.xm * own.ym * own.zm; ++cell) {
    const PetscInt i = own.xs + cell % own.xm, j = own.ys + cell / own.xm % own.ym,
                   k = own.zs + cell / own.xm / own.ym;
    const MatStencil around[] = {{k, j, i, 0},     {k, j, i - 1, 0}, {k, j, i + 1, 0},
                                 {k, j - 1, i, 0}, {k, j + 1, i, 0}, {k - 1, j, i, 0},
                                 {k + 1, j, i, 0}};
    const int is_there[] = {1, i > 0, i + 1 < own.mx, j > 0, j + 1 < own.my, k > 0, k + 1 < own.mz};
    for (int s = 0; s < 7; ++s) {
      const PetscScalar value = s == 0 ? 6 : -1;
      if (is_there[s])
        PetscCall(MatSetValuesStencil(A, 1, around, 1, around + s, &value, INSERT_VALUES));
    }
  }
  PetscCall(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY);
}

int main(int argc, char** argv) {
  DM grid;
  Mat A;
  Vec b, x;
  KSP solver;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(DMDACreate3d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE,
                         DMDA_STENCIL_STAR, 24, 24, 24, PETSC_DECIDE, PETSC_DECIDE, PETSC_DECIDE, 1,
                         1, NULL, NULL, NULL, &grid));
  PetscCall(DMSetFromOptions(grid));
  PetscCall(DMSetUp(grid));
  PetscCall(DMCreateMatrix(grid, &A));
  PetscCall(assemble(grid, A));
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(VecSet(b, 1));

  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, A, A));
  PetscCall(KSPSetType(solver, KSPCG));
  PetscCall(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
  PetscCall(KSPSetTolerances(solver, 1e-8, 0, PETSC_DEFAULT, PETSC_DEFAULT));
  PetscCall(KSPSetErrorIfNotConverged(solver, PETSC_TRUE));
  PetscCall(KSPSetFromOptions(solver));
  for (int step = 0; step < 2; ++step) {
    PetscInt iterations;
    PetscReal peak;
    const double start = MPI_Wtime();
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(KSPGetIterationNumber(solver, &iterations));
    PetscCall(VecMax(x, NULL, &peak));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d iterations, a peak of %.4f, %.3f s\n",
                          (int)iterations, (double)peak, MPI_Wtime() - start));
    PetscCall(MatScale(A, 2));
  }
  PetscCall(KSPDestroy(&solver));
  PetscCall(VecDestroy(&b));
  PetscCall(VecDestroy(&x));
  PetscCall(MatDestroy(&A));
  PetscCall(DMDestroy(&grid));
  return PetscFinalize();
}
