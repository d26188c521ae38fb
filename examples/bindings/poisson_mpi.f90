! poisson.f90 over MPI. It prints the same digits on any number of ranks.
program poisson_mpi
  use mpi
  use weft
  implicit none
  integer, parameter :: side = 160, n = side * side, middle = n / 2 + side / 2 + 1
  integer, parameter :: steps(5) = [-side, -1, 0, 1, side]
  integer, allocatable, target :: offsets(:), columns(:)
  double precision, allocatable, target :: values(:), b(:), x(:)
  type(weft_matrix) :: own, A
  type(weft_result) :: result
  logical :: is_there(5)
  integer :: provided, error, rank, ranks, before, rows, row, i, first, last

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  before = n * rank / ranks
  rows = n * (rank + 1) / ranks - before

  allocate (offsets(rows + 1), columns(5 * rows), values(5 * rows), b(rows), x(rows))
  offsets(1) = 1
  do row = 1, rows
    i = before + row
    is_there = [i > side, mod(i, side) /= 1, .true., mod(i, side) /= 0, i <= n - side]
    first = offsets(row)
    last = first + count(is_there) - 1
    columns(first:last) = pack(i + steps, is_there)
    values(first:last) = pack([-1, -1, 4, -1, -1], is_there)
    offsets(row + 1) = last + 1
  end do
  b = 1
  x = 0

  call own%view_csr(offsets, columns, values, cols=n)
  call A%distribute(own, weft_ranks_of(MPI_COMM_WORLD))
  call weft_solve(A, b, x, options="rtol=1e-10", result=result)
  if (middle > before .and. middle <= before + rows) &
    print '(4a, i0, a, f0.12, a)', result%solver, " with ", result%precond, ": ", result%iterations, &
    " iterations, and ", x(middle - before), " in the middle"
  call A%destroy()
  call own%destroy()
  deallocate (offsets, columns, values, b, x)
  call MPI_Finalize(error)
end program
