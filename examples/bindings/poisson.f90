! Solves a Poisson problem on a square grid from Fortran.
program poisson
  use weft
  implicit none
  integer, parameter :: side = 160, n = side * side, steps(5) = [-side, -1, 0, 1, side]
  integer, allocatable :: offsets(:), columns(:)
  double precision, allocatable :: values(:), b(:), x(:)
  type(weft_result) :: result
  logical :: is_there(5)
  integer :: i, first, last

  allocate (offsets(n + 1), columns(5 * n), values(5 * n), b(n), x(n))
  offsets(1) = 1
  do i = 1, n
    is_there = [i > side, mod(i, side) /= 1, .true., mod(i, side) /= 0, i <= n - side]
    first = offsets(i)
    last = first + count(is_there) - 1
    columns(first:last) = pack(i + steps, is_there)
    values(first:last) = pack([-1, -1, 4, -1, -1], is_there)
    offsets(i + 1) = last + 1
  end do
  b = 1
  x = 0

  call weft_solve(offsets, columns, values, b, x, options="rtol=1e-10", result=result)
  print '(4a, i0, a, f0.12, a)', result%solver, " with ", result%precond, ": ", result%iterations, &
    " iterations, and ", x(n / 2 + side / 2 + 1), " in the middle"
  deallocate (offsets, columns, values, b, x)
end program
