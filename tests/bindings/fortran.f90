program test_fortran
  use weft
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: offsets(4) = [1, 3, 6, 8], columns(7) = [1, 2, 1, 2, 3, 2, 3], stat
  real(dp), target :: values(7) = [2, -1, -1, 2, -1, -1, 2]

  call solves_in_each_type()
  call keeps_a_solver()
  call takes_arrays_with_gaps()
  call reports_an_inconsistent_b()
  call assembles()
  call finds_eigenvalues()
  call refuses_bad_input()

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, "failed: ", what, "; ", weft_last_error()
    error stop 1
  end subroutine

  subroutine expect_error(kind, text)
    integer, intent(in) :: kind
    character(*), intent(in) :: text
    call expect(stat == kind, text)
    call expect(index(weft_last_error(), text) > 0, text)
  end subroutine

  subroutine solves_in_each_type()
    real :: single(3)
    complex(dp) :: z(3)
    type(weft_result) :: result
    single = 0
    call weft_solve(int(offsets, int64), int(columns, int64), real(values), [1., 0., 1.], single, result=result)
    call expect(all(abs(single - 1) < 1e-5), "single precision")
    call expect(result%converged .and. result%status == "converged" .and. result%solver == "cg", "the result")
    z = 0
    call weft_solve(offsets, columns, values * (0d0, 1d0), cmplx([1, 0, 1], 0, dp), z, "solver=gmres")
    call expect(all(abs(z - (0, -1)) < 1d-13), "complex")
  end subroutine

  subroutine keeps_a_solver()
    type(weft_space) :: space
    type(weft_matrix) :: A
    type(weft_solver) :: solver
    type(weft_result), allocatable :: results(:)
    real(dp) :: b(3, 2), x(3, 2)
    call space%create("serial")
    call A%view_csr(offsets, columns, values, space=space)
    call solver%create(A, "precond=amg")
    b = reshape([1, 0, 1, 0, 0, 4], [3, 2])
    x = 0
    call solver%solve(b, x, results)
    call expect(all(abs(x - reshape([1, 1, 1, 1, 2, 3], [3, 2])) < 1d-7) .and. all(results%converged), "columns")
    values = 2 * values
    call solver%update_values(A)
    values = values / 2
    call solver%solve(b(:, 1), x(:, 1))
    call expect(all(abs(x(:, 1) - 0.5d0) < 1d-7), "new values")
    call A%tune()
    call A%multiply([1d0, 2d0, 4d0], x(:, 2))
    call expect(all(nint(x(:, 2)) == [0, -1, 6]), "a product")
    call solver%destroy()
    call A%destroy()
    call space%destroy()
  end subroutine

  subroutine takes_arrays_with_gaps()
    type :: node
      real(dp) :: t = 0, q = 1
      integer :: i = 1, j = 2
    end type
    type(node), target :: nodes(7)
    type(weft_matrix) :: A
    type(weft_assembler) :: assembler
    real(dp) :: x(6)
    character(60) :: options
    write (options, *) "rtol=", 1d-12, " atol=1d-30"
    call weft_solve(offsets, columns, values, nodes(1:3)%q, nodes(1:3)%t, options)
    call expect(all(abs(nodes(1:3)%t - [1.5d0, 2d0, 1.5d0]) < 1d-11) .and. all(nint(nodes%q) == 1), "components")
    x = 0
    call weft_solve(int(offsets, int64), columns, values, [0d0, 0d0, 4d0], x(5:1:-2))
    call expect(all(abs(x - [3, 0, 2, 0, 1, 0]) < 1d-7), "a section")
    call assembler%from_triplets(2, 2, nodes%i, nodes%j)
    call assembler%assemble(nodes%q, A)
    call A%multiply([0d0, 1d0], x(1:2))
    call expect(all(nint(x(1:2)) == [7, 0]), "components as indices")
    call assembler%destroy()
    call A%view_csr(offsets, columns, nodes%q, stat=stat)
    call expect_error(weft_error_argument, "must be contiguous")
  end subroutine

  subroutine reports_an_inconsistent_b()
    type(weft_result) :: result
    real(dp) :: x(2)
    x = 0
    call weft_solve([1, 3, 5], [1, 2, 1, 2], [1d0, -1d0, -1d0, 1d0], [2d0, 0d0], x, constant_null_space=.true., result=result)
    call expect(abs(result%inconsistency - sqrt(0.5d0)) < 1d-12 .and. len(result%advice) > 0, "the inconsistency")
  end subroutine

  subroutine assembles()
    type(weft_assembler) :: assembler
    type(weft_matrix) :: A
    real(dp) :: y(2)
    call assembler%from_elements(2, reshape([0, 1, 1, 2], [2, 2]))
    call assembler%assemble(reshape([9d0, 9d0, 9d0, 1d0, 2d0, 3d0, 4d0, 5d0], [2, 2, 2]), A)
    call A%multiply([0d0, 1d0], y)
    call expect(all(nint(y) == [4, 5]), "elements")
    call assembler%assemble_vector(reshape([9d0, 1d0, 2d0, 4d0], [2, 2]), y)
    call expect(all(nint(y) == [3, 4]), "their vectors")
    call A%destroy()
    call assembler%from_triplets(2, 2, [1, 2, 1], [2, 1, 2])
    call assembler%assemble([1d0, 5d0, 2d0], A)
    call A%multiply([1d0, 10d0], y)
    call expect(all(nint(y) == [30, 5]), "triplets")
    call A%destroy()
    call assembler%destroy()
  end subroutine

  subroutine finds_eigenvalues()
    type(weft_matrix) :: A
    real(dp) :: found(2), vectors(3, 2)
    vectors = 0
    call A%view_csr(offsets, columns, values)
    call weft_eigs(A, found, vectors)
    call expect(all(abs(found - [2 - sqrt(2d0), 2d0]) < 1d-9), "eigenvalues")
    call A%destroy()
  end subroutine

  subroutine refuses_bad_input()
    type(weft_solver) :: solver
    type(weft_matrix) :: A
    type(weft_assembler) :: assembler
    real(dp) :: x(6)
    real :: single(3)
    x = 0
    single = 0
    call A%view_csr(offsets, columns, values(7:1:-1), stat=stat)
    call expect_error(weft_error_argument, "must be contiguous")
    call A%view_csr(offsets, columns, values)
    call weft_solve(A, [1., 0., 1.], single, stat=stat)
    call expect_error(weft_error_argument, "type and kind")
    call A%destroy()
    call assembler%from_elements(4, reshape([1, 2, 2, 3, 3, 4], [2, 3]))
    call assembler%assemble_vector(reshape([1d0, 2d0, 3d0, 4d0, 5d0, 6d0], [3, 2]), x(1:4), stat)
    call expect_error(weft_error_dimension, "(size, elements)")
    call assembler%from_elements(3, reshape([1, 2, 2, 3, 3, 4], [2, 3]), stat=stat)
    call expect_error(weft_error_structure, "one-based")
    call weft_solve(offsets, columns, values, [1d0, 0d0], x(1:3), stat=stat)
    call expect_error(weft_error_dimension, "b has 2 elements, but must have 3")
    call weft_solve(offsets - 1, columns - 1, values, [1d0, 0d0, 1d0], x(1:3), stat=stat)
    call expect_error(weft_error_structure, "one-based")
    call weft_solve(offsets, columns(1:6), values, [1d0, 0d0, 1d0], x(1:3), stat=stat)
    call expect_error(weft_error_dimension, "past the end")
    call weft_solve(offsets, columns, values, [1d0, 0d0, 0d0], x(1:3), "max-iters=1", stat=stat)
    call expect_error(weft_not_converged, "max-iters")
    call solver%solve(x(1:3), x(4:6), stat=stat)
    call expect_error(weft_error_argument, "hasn't been created")
  end subroutine

end program
