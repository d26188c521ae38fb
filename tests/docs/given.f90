! The names that the Fortran blocks of docs/ take as given.
module given
  use weft
  implicit none
  integer :: n, step, steps
  integer, allocatable :: offsets(:), columns(:), table(:, :)
  double precision, allocatable :: values(:), matrices(:, :, :), coordinates(:, :), b(:), x(:)
  type(weft_matrix) :: A
  type(weft_assembler) :: assembler
  type(weft_solver) :: solver
  type(weft_result) :: result
end module
