! weft for Fortran 2008, over its C interface. docs/fortran.md is its manual.
!
! Values are real or complex in single or double precision, and indices are one-based integers of 32
! or 64 bits. Arrays must be contiguous, and lie in the memory of the space. With `stat`, a call
! stores weft_success or the kind of its failure. Without it, a failure prints its cause, and stops.
module weft
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private
  public :: weft_space, weft_matrix, weft_assembler, weft_solver, weft_result
  public :: weft_solve, weft_eigs, weft_last_error

  integer, parameter, public :: weft_success = 0, weft_not_converged = 1, weft_error_argument = 2, &
    weft_error_dimension = 3, weft_error_structure = 4, weft_error_limit = 5, weft_error_memory = 6, &
    weft_error_pivot = 7, weft_error_no_device = 8, weft_error_cuda = 9, weft_error_other = 10

  type :: weft_result
    logical :: converged = .false.
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 1
    character(:), allocatable :: status, solver, precond, reason, advice
  end type

  ! Each of these four owns a handle until its `destroy`, or until it is made anew. Don't copy one.

  ! Until it is created, it stands for the fastest space on the host.
  type :: weft_space
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => create_space
    procedure :: create_cuda, fence
    procedure :: destroy => destroy_space
  end type

  type :: weft_matrix
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: view_csr, tune, multiply
    procedure :: destroy => destroy_matrix
  end type

  type :: weft_assembler
    type(c_ptr), private :: handle = c_null_ptr
    integer(c_int64_t), private :: rows = 0
  contains
    procedure :: from_triplets, from_elements, assemble_vector
    procedure, private :: assemble_triplets, assemble_elements
    generic :: assemble => assemble_triplets, assemble_elements
    procedure :: destroy => destroy_assembler
  end type

  type :: weft_solver
    type(c_ptr), private :: handle = c_null_ptr
    integer(c_int64_t), private :: rows = 0, cols = 0
    integer(c_int), private :: type = 0
  contains
    procedure :: create => create_solver
    procedure :: update_values
    procedure, private :: solve_vector, solve_columns
    generic :: solve => solve_vector, solve_columns
    procedure :: destroy => destroy_solver
  end type

  interface weft_solve
    module procedure solve_matrix, solve_arrays
  end interface

  ! What C needs to know of an array. Its type is a weft_type, or an integer's bits, or 0.
  type :: array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = 0
    integer(c_int64_t) :: size = 0
  end type

  interface array_of
    module procedure array_of_rank1, array_of_rank2, array_of_rank3
  end interface

  type, bind(c) :: c_indices
    type(c_ptr) :: data
    integer(c_int) :: bits
  end type

  type, bind(c) :: c_hints
    integer(c_int64_t) :: axes = 0
    type(c_ptr) :: coordinates = c_null_ptr
    integer(c_int64_t) :: near_null_count = 0
    type(c_ptr) :: near_null_space = c_null_ptr
    integer(c_int64_t) :: null_count = 0
    type(c_ptr) :: null_space = c_null_ptr
    integer(c_int) :: constant_null_space = 0
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
    integer(c_int64_t) :: monitor_interval = 0
  end type

  type, bind(c) :: c_result
    integer(c_int) :: converged = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 1
    character(kind=c_char) :: status(24) = c_null_char, solver(16) = c_null_char, precond(16) = c_null_char
    character(kind=c_char) :: reason(512) = c_null_char, advice(512) = c_null_char
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name="weft_last_error")
      import
    end function
    integer(c_int) function c_set_error(status, text) bind(c, name="weft_set_error")
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: text(*)
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
    integer(c_int) function c_space_create(name, space) bind(c, name="weft_space_create")
      import
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: space
    end function
    integer(c_int) function c_space_create_cuda(device, stream, space) bind(c, name="weft_space_create_cuda")
      import
      integer(c_int), value :: device
      type(c_ptr), value :: stream
      type(c_ptr), intent(out) :: space
    end function
    integer(c_int) function c_space_fence(space) bind(c, name="weft_space_fence")
      import
      type(c_ptr), value :: space
    end function
    subroutine c_space_destroy(space) bind(c, name="weft_space_destroy")
      import
      type(c_ptr), value :: space
    end subroutine
    integer(c_int) function c_view_csr(space, rows, cols, entries, offsets, columns, base, type, values, A) &
      bind(c, name="weft_matrix_view_csr")
      import
      type(c_ptr), value :: space, values
      integer(c_int64_t), value :: rows, cols, entries
      type(c_indices), value :: offsets, columns
      integer(c_int), value :: base, type
      type(c_ptr), intent(out) :: A
    end function
    integer(c_int) function c_tune(A, tuned) bind(c, name="weft_matrix_tune")
      import
      type(c_ptr), value :: A
      type(c_ptr), intent(out) :: tuned
    end function
    integer(c_int) function c_shape(A, rows, cols, type) bind(c, name="weft_matrix_shape")
      import
      type(c_ptr), value :: A
      integer(c_int64_t), intent(out) :: rows, cols
      integer(c_int), intent(out) :: type
    end function
    subroutine c_matrix_destroy(A) bind(c, name="weft_matrix_destroy")
      import
      type(c_ptr), value :: A
    end subroutine
    integer(c_int) function c_multiply(alpha, A, count, X, beta, Y) bind(c, name="weft_multiply")
      import
      type(c_ptr), value :: alpha, A, X, beta, Y
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_from_triplets(space, rows, cols, count, i, j, base, assembler) &
      bind(c, name="weft_assembler_from_triplets")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: rows, cols, count
      type(c_indices), value :: i, j
      integer(c_int), value :: base
      type(c_ptr), intent(out) :: assembler
    end function
    integer(c_int) function c_from_elements(space, unknowns, elements, size, table, base, assembler) &
      bind(c, name="weft_assembler_from_elements")
      import
      type(c_ptr), value :: space
      integer(c_int64_t), value :: unknowns, elements, size
      type(c_indices), value :: table
      integer(c_int), value :: base
      type(c_ptr), intent(out) :: assembler
    end function
    integer(c_int) function c_assemble(assembler, count, type, values, A) bind(c, name="weft_assemble")
      import
      type(c_ptr), value :: assembler, values
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
      type(c_ptr), intent(inout) :: A
    end function
    integer(c_int) function c_assemble_vector(assembler, count, type, values, b) bind(c, name="weft_assemble_vector")
      import
      type(c_ptr), value :: assembler, values, b
      integer(c_int64_t), value :: count
      integer(c_int), value :: type
    end function
    subroutine c_assembler_destroy(assembler) bind(c, name="weft_assembler_destroy")
      import
      type(c_ptr), value :: assembler
    end subroutine
    integer(c_int) function c_solve(A, options, hints, count, B, X, results) bind(c, name="weft_solve")
      import
      type(c_ptr), value :: A, B, X
      character(kind=c_char), intent(in) :: options(*)
      type(c_hints), intent(in) :: hints
      integer(c_int64_t), value :: count
      type(c_result), intent(inout) :: results(*)
    end function
    integer(c_int) function c_solver_create(A, options, hints, solver) bind(c, name="weft_solver_create")
      import
      type(c_ptr), value :: A
      character(kind=c_char), intent(in) :: options(*)
      type(c_hints), intent(in) :: hints
      type(c_ptr), intent(out) :: solver
    end function
    integer(c_int) function c_solver_solve(solver, count, B, X, results) bind(c, name="weft_solver_solve")
      import
      type(c_ptr), value :: solver, B, X
      integer(c_int64_t), value :: count
      type(c_result), intent(inout) :: results(*)
    end function
    integer(c_int) function c_update_values(solver, A) bind(c, name="weft_solver_update_values")
      import
      type(c_ptr), value :: solver, A
    end function
    subroutine c_solver_destroy(solver) bind(c, name="weft_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine
    integer(c_int) function c_eigs(A, B, largest, options, hints, count, values, X, result) bind(c, name="weft_eigs")
      import
      type(c_ptr), value :: A, B, X
      integer(c_int), value :: largest
      character(kind=c_char), intent(in) :: options(*)
      type(c_hints), intent(in) :: hints
      integer(c_int64_t), value :: count
      real(c_double), intent(out) :: values(*)
      type(c_result), intent(inout) :: result
    end function
  end interface

contains

  ! ---- Errors and text

  ! Why this thread's latest failed call failed.
  function weft_last_error() result(text)
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [c_strlen(c_last_error()) + 1])
    text = from_c(letters)
  end function

  function from_c(letters) result(text)
    character(kind=c_char), intent(in) :: letters(:)
    character(:), allocatable :: text
    allocate (character(findloc(letters == c_null_char, .true., 1) - 1) :: text)
    text = transfer(letters, text)
  end function

  function to_c(text) result(letters)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable :: letters
    letters = c_null_char
    if (present(text)) letters = trim(text)//c_null_char
  end function

  subroutine finish(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    if (present(stat)) then
      stat = status
    else if (status /= weft_success) then
      write (error_unit, "(2a)") "weft: ", weft_last_error()
      error stop 1
    end if
  end subroutine

  ! Records a failure, unless the condition holds or there has been one.
  subroutine require(status, condition, kind, text)
    integer(c_int), intent(inout) :: status
    logical, intent(in) :: condition
    integer, intent(in) :: kind
    character(*), intent(in) :: text
    if (status == weft_success .and. .not. condition) status = c_set_error(kind, to_c(text))
  end subroutine

  elemental impure subroutine take_result(from, to)
    type(c_result), intent(in) :: from
    type(weft_result), intent(out) :: to
    to%converged = from%converged /= 0
    to%iterations = from%iterations
    to%residual = from%residual
    to%status = from_c(from%status)
    to%solver = from_c(from%solver)
    to%precond = from_c(from%precond)
    to%reason = from_c(from%reason)
    to%advice = from_c(from%advice)
  end subroutine

  ! ---- Arrays. An empty one has no first element, and so no type.

  type(array) function array_at(first, count) result(found)
    class(*), intent(in), target :: first
    integer(c_int64_t), intent(in) :: count
    select type (first)
    type is (real(c_float))
      found = array(c_loc(first), 1, count)
    type is (real(c_double))
      found = array(c_loc(first), 2, count)
    type is (complex(c_float_complex))
      found = array(c_loc(first), 3, count)
    type is (complex(c_double_complex))
      found = array(c_loc(first), 4, count)
    type is (integer(c_int32_t))
      found = array(c_loc(first), 32, count)
    type is (integer(c_int64_t))
      found = array(c_loc(first), 64, count)
    class default
      found = array(c_null_ptr, 0, count)
    end select
  end function

  ! The array from `first` to `last`. One that has gaps or runs backwards gets the type 0.
  type(array) function array_between(first, last, count) result(found)
    class(*), intent(in), target :: first, last
    integer(c_int64_t), intent(in) :: count
    type(array) :: far
    found = array_at(first, count)
    far = array_at(last, count)
    if (transfer(far%data, 0_c_intptr_t) - transfer(found%data, 0_c_intptr_t) /= (count - 1) * bytes_of(found%type)) &
      found%type = 0
  end function

  integer function bytes_of(type)
    integer(c_int), intent(in) :: type
    bytes_of = merge(4, merge(16, 8, type == 4), type == 1 .or. type == 32)
  end function

  type(array) function array_of_rank1(a) result(found)
    class(*), intent(in), target :: a(:)
    found = array()
    if (size(a) > 0) found = array_between(a(1), a(size(a, kind=c_int64_t)), size(a, kind=c_int64_t))
  end function

  type(array) function array_of_rank2(a) result(found)
    class(*), intent(in), target :: a(:, :)
    found = array()
    if (size(a) > 0) found = array_between(a(1, 1), a(size(a, 1), size(a, 2)), size(a, kind=c_int64_t))
  end function

  type(array) function array_of_rank3(a) result(found)
    class(*), intent(in), target :: a(:, :, :)
    found = array()
    if (size(a) > 0) found = array_between(a(1, 1, 1), a(size(a, 1), size(a, 2), size(a, 3)), size(a, kind=c_int64_t))
  end function

  type(c_indices) function indices_of(status, name, a)
    integer(c_int), intent(inout) :: status
    character(*), intent(in) :: name
    type(array), intent(in) :: a
    call require(status, a%size == 0 .or. a%type >= 32, weft_error_argument, &
                 name//" must be a contiguous array of 32-bit or 64-bit integers")
    indices_of = c_indices(a%data, max(a%type, 32))
  end function

  integer(c_int) function value_type(status, a)
    integer(c_int), intent(inout) :: status
    type(array), intent(in) :: a
    call require(status, a%size == 0 .or. (a%type >= 1 .and. a%type <= 4), weft_error_argument, &
                 "the values must be a contiguous real or complex array, in single or double precision")
    value_type = merge(2, a%type, a%size == 0)
  end function

  subroutine check_operand(status, name, a, type, count)
    integer(c_int), intent(inout) :: status
    character(*), intent(in) :: name
    type(array), intent(in) :: a
    integer(c_int), intent(in) :: type
    integer(c_int64_t), intent(in) :: count
    character(80) :: text
    write (text, "(a, i0, a, i0)") " has ", a%size, " elements, but must have ", count
    call require(status, a%size == count, weft_error_dimension, name//text)
    call require(status, a%size == 0 .or. a%type == type, weft_error_argument, &
                 name//" must be a contiguous array of the matrix's type and kind")
  end subroutine

  type(c_hints) function hints_of(status, rows, coordinates, constant_null_space) result(hints)
    integer(c_int), intent(inout) :: status
    integer(c_int64_t), intent(in) :: rows
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    logical, intent(in), optional :: constant_null_space
    type(array) :: nodes
    hints = c_hints()
    if (present(constant_null_space)) hints%constant_null_space = merge(1, 0, constant_null_space)
    if (.not. present(coordinates)) return
    nodes = array_of(coordinates)
    call check_operand(status, "coordinates(axes, nodes)", nodes, 2, rows)
    hints%axes = size(coordinates, 1)
    hints%coordinates = nodes%data
  end function

  ! ---- Spaces

  type(c_ptr) function handle_of(space)
    type(weft_space), intent(in), optional :: space
    handle_of = c_null_ptr
    if (present(space)) handle_of = space%handle
  end function

  subroutine create_space(space, name, stat)
    class(weft_space), intent(inout) :: space
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call space%destroy()
    call finish(c_space_create(to_c(name), space%handle), stat)
  end subroutine

  subroutine create_cuda(space, device, stream, stat)
    class(weft_space), intent(inout) :: space
    integer, intent(in) :: device
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: stat
    call space%destroy()
    call finish(c_space_create_cuda(int(device, c_int), stream, space%handle), stat)
  end subroutine

  subroutine fence(space, stat)
    class(weft_space), intent(in) :: space
    integer, intent(out), optional :: stat
    call finish(c_space_fence(space%handle), stat)
  end subroutine

  subroutine destroy_space(space)
    class(weft_space), intent(inout) :: space
    call c_space_destroy(space%handle)
    space%handle = c_null_ptr
  end subroutine

  ! ---- Matrices

  ! It reads `values` in place, so that array must be a target, and outlive A. The columns and the
  ! values may be longer than the offsets say.
  subroutine view_csr(A, offsets, columns, values, cols, space, stat)
    class(weft_matrix), intent(inout) :: A
    class(*), intent(in), target :: offsets(:), columns(:), values(:)
    integer, intent(in), optional :: cols
    type(weft_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    type(c_indices) :: c_offsets, c_columns
    type(array) :: stored
    integer(c_int64_t) :: rows, width, entries
    integer(c_int) :: status, type
    call A%destroy()
    status = weft_success
    rows = size(offsets, kind=c_int64_t) - 1
    width = rows
    if (present(cols)) width = cols
    stored = array_of(values)
    call require(status, rows >= 0, weft_error_dimension, "offsets is empty, but has one element more than A has rows")
    c_offsets = indices_of(status, "offsets", array_of(offsets))
    c_columns = indices_of(status, "columns", array_of(columns))
    type = value_type(status, stored)
    entries = 0
    if (status == weft_success) call read_last(status, offsets, space, entries)
    call require(status, entries - 1 <= min(stored%size, size(columns, kind=c_int64_t)), weft_error_dimension, &
                 "the last offset lies past the end of the columns or the values")
    if (status == weft_success) status = c_view_csr(handle_of(space), rows, width, max(entries - 1, 0_c_int64_t), &
                                                    c_offsets, c_columns, 1, type, stored%data, A%handle)
    call finish(status, stat)
  end subroutine

  ! The last element, which may be on a device.
  subroutine read_last(status, offsets, space, last)
    integer(c_int), intent(out) :: status
    class(*), intent(in), target :: offsets(:)
    type(weft_space), intent(in), optional :: space
    integer(c_int64_t), intent(out), target :: last
    integer(c_int32_t), target :: narrow
    type(array) :: at
    interface
      integer(c_int) function c_copy_to_host(space, bytes, data, host) bind(c, name="weft_copy_to_host")
        import
        type(c_ptr), value :: space, data, host
        integer(c_int64_t), value :: bytes
      end function
    end interface
    at = array_at(offsets(size(offsets, kind=c_int64_t)), 1_c_int64_t)
    narrow = 0
    status = c_copy_to_host(handle_of(space), int(at%type / 8, c_int64_t), at%data, &
                            merge(c_loc(narrow), c_loc(last), at%type == 32))
    if (at%type == 32) last = narrow
  end subroutine

  ! Replaces A by a snapshot in the layout that multiplies fastest.
  subroutine tune(A, stat)
    class(weft_matrix), intent(inout) :: A
    integer, intent(out), optional :: stat
    type(c_ptr) :: tuned
    integer(c_int) :: status
    status = c_tune(A%handle, tuned)
    if (status == weft_success) then
      call A%destroy()
      A%handle = tuned
    end if
    call finish(status, stat)
  end subroutine

  ! y = A x
  subroutine multiply(A, x, y, stat)
    class(weft_matrix), intent(in) :: A
    class(*), intent(in), target :: x(:)
    class(*), intent(inout), target :: y(:)
    integer, intent(out), optional :: stat
    type(array) :: in, out
    integer(c_int64_t) :: rows, cols
    integer(c_int) :: status, type
    in = array_of(x)
    out = array_of(y)
    status = c_shape(A%handle, rows, cols, type)
    call check_operand(status, "x", in, type, cols)
    call check_operand(status, "y", out, type, rows)
    if (status == weft_success) status = c_multiply(c_null_ptr, A%handle, 1_c_int64_t, in%data, c_null_ptr, out%data)
    call finish(status, stat)
  end subroutine

  subroutine destroy_matrix(A)
    class(weft_matrix), intent(inout) :: A
    call c_matrix_destroy(A%handle)
    A%handle = c_null_ptr
  end subroutine

  ! ---- Assembly. An index below 1 is skipped.

  subroutine from_triplets(assembler, rows, cols, i, j, space, stat)
    class(weft_assembler), intent(inout) :: assembler
    integer, intent(in) :: rows, cols
    class(*), intent(in), target :: i(:), j(:)
    type(weft_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    type(c_indices) :: c_i, c_j
    integer(c_int) :: status
    call assembler%destroy()
    status = weft_success
    c_i = indices_of(status, "i", array_of(i))
    c_j = indices_of(status, "j", array_of(j))
    call require(status, size(i, kind=c_int64_t) == size(j, kind=c_int64_t), weft_error_dimension, "i and j differ in size")
    assembler%rows = rows
    if (status == weft_success) status = c_from_triplets(handle_of(space), assembler%rows, int(cols, c_int64_t), &
                                                         size(i, kind=c_int64_t), c_i, c_j, 1, assembler%handle)
    call finish(status, stat)
  end subroutine

  ! table(:, e) are the unknowns of element e.
  subroutine from_elements(assembler, unknowns, table, space, stat)
    class(weft_assembler), intent(inout) :: assembler
    integer, intent(in) :: unknowns
    class(*), intent(in), target :: table(:, :)
    type(weft_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    type(c_indices) :: c_table
    integer(c_int) :: status
    call assembler%destroy()
    status = weft_success
    c_table = indices_of(status, "table", array_of(table))
    assembler%rows = unknowns
    if (status == weft_success) status = c_from_elements(handle_of(space), assembler%rows, size(table, 2, c_int64_t), &
                                                         size(table, 1, c_int64_t), c_table, 1, assembler%handle)
    call finish(status, stat)
  end subroutine

  ! Each of the two makes A, or overwrites the values of one that this assembler has made.
  subroutine assemble_triplets(assembler, values, A, stat)
    class(weft_assembler), intent(in) :: assembler
    class(*), intent(in), target :: values(:)
    type(weft_matrix), intent(inout) :: A
    integer, intent(out), optional :: stat
    call finish(assemble_array(assembler, array_of(values), A, .true.), stat)
  end subroutine

  ! matrices(:, :, e) is element e's.
  subroutine assemble_elements(assembler, matrices, A, stat)
    class(weft_assembler), intent(in) :: assembler
    class(*), intent(in), target :: matrices(:, :, :)
    type(weft_matrix), intent(inout) :: A
    integer, intent(out), optional :: stat
    call finish(assemble_array(assembler, array_of(matrices), A, size(matrices, 1) == size(matrices, 2)), stat)
  end subroutine

  integer(c_int) function assemble_array(assembler, values, A, is_square) result(status)
    type(weft_assembler), intent(in) :: assembler
    type(array), intent(in) :: values
    type(weft_matrix), intent(inout) :: A
    logical, intent(in) :: is_square
    integer(c_int) :: type
    status = weft_success
    call require(status, is_square, weft_error_dimension, "the matrices must have the shape (size, size, elements)")
    type = value_type(status, values)
    if (status == weft_success) status = c_assemble(assembler%handle, values%size, type, values%data, A%handle)
  end function

  ! vectors(:, e) is element e's.
  subroutine assemble_vector(assembler, vectors, b, stat)
    class(weft_assembler), intent(in) :: assembler
    class(*), intent(in), target :: vectors(:, :)
    class(*), intent(inout), target :: b(:)
    integer, intent(out), optional :: stat
    type(array) :: in, out
    integer(c_int) :: status, type
    in = array_of(vectors)
    out = array_of(b)
    status = weft_success
    type = value_type(status, in)
    call check_operand(status, "b", out, type, assembler%rows)
    if (status == weft_success) status = c_assemble_vector(assembler%handle, in%size, type, in%data, out%data)
    call finish(status, stat)
  end subroutine

  subroutine destroy_assembler(assembler)
    class(weft_assembler), intent(inout) :: assembler
    call c_assembler_destroy(assembler%handle)
    assembler%handle = c_null_ptr
  end subroutine

  ! ---- Solves. x comes in as the first guess. coordinates(:, node) are for elasticity.

  subroutine solve_matrix(A, b, x, options, coordinates, constant_null_space, result, stat)
    type(weft_matrix), intent(in) :: A
    class(*), intent(in), target :: b(:)
    class(*), intent(inout), target :: x(:)
    character(*), intent(in), optional :: options
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    logical, intent(in), optional :: constant_null_space
    type(weft_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    type(array) :: in, out
    type(c_hints) :: hints
    type(c_result) :: found(1)
    integer(c_int64_t) :: rows, cols
    integer(c_int) :: status, type
    in = array_of(b)
    out = array_of(x)
    status = c_shape(A%handle, rows, cols, type)
    call check_operand(status, "b", in, type, rows)
    call check_operand(status, "x", out, type, cols)
    hints = hints_of(status, rows, coordinates, constant_null_space)
    if (status == weft_success) status = c_solve(A%handle, to_c(options), hints, 1_c_int64_t, in%data, out%data, found)
    if (present(result)) call take_result(found(1), result)
    call finish(status, stat)
  end subroutine

  ! The same, straight from the arrays of CSR.
  subroutine solve_arrays(offsets, columns, values, b, x, options, coordinates, constant_null_space, space, result, stat)
    class(*), intent(in), target :: offsets(:), columns(:), values(:), b(:)
    class(*), intent(inout), target :: x(:)
    character(*), intent(in), optional :: options
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    logical, intent(in), optional :: constant_null_space
    type(weft_space), intent(in), optional :: space
    type(weft_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    type(weft_matrix) :: A
    integer :: status
    call A%view_csr(offsets, columns, values, size(x), space, status)
    if (present(result)) call take_result(c_result(), result)
    if (status == weft_success) call solve_matrix(A, b, x, options, coordinates, constant_null_space, result, status)
    call A%destroy()
    call finish(int(status, c_int), stat)
  end subroutine

  subroutine create_solver(solver, A, options, coordinates, constant_null_space, stat)
    class(weft_solver), intent(inout) :: solver
    type(weft_matrix), intent(in) :: A
    character(*), intent(in), optional :: options
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    logical, intent(in), optional :: constant_null_space
    integer, intent(out), optional :: stat
    type(c_hints) :: hints
    integer(c_int) :: status
    call solver%destroy()
    status = c_shape(A%handle, solver%rows, solver%cols, solver%type)
    hints = hints_of(status, solver%rows, coordinates, constant_null_space)
    if (status == weft_success) status = c_solver_create(A%handle, to_c(options), hints, solver%handle)
    call finish(status, stat)
  end subroutine

  subroutine solve_vector(solver, b, x, result, stat)
    class(weft_solver), intent(inout) :: solver
    class(*), intent(in), target :: b(:)
    class(*), intent(inout), target :: x(:)
    type(weft_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    type(c_result) :: found(1)
    integer(c_int) :: status
    status = solve_into(solver, array_of(b), array_of(x), found)
    if (present(result)) call take_result(found(1), result)
    call finish(status, stat)
  end subroutine

  subroutine solve_columns(solver, b, x, results, stat)
    class(weft_solver), intent(inout) :: solver
    class(*), intent(in), target :: b(:, :)
    class(*), intent(inout), target :: x(:, :)
    type(weft_result), allocatable, intent(out), optional :: results(:)
    integer, intent(out), optional :: stat
    type(c_result), allocatable :: found(:)
    integer(c_int) :: status
    allocate (found(size(b, 2)))
    status = weft_success
    call require(status, size(x, 2) == size(b, 2), weft_error_dimension, "b and x differ in their numbers of columns")
    if (status == weft_success) status = solve_into(solver, array_of(b), array_of(x), found)
    if (present(results)) then
      allocate (results(size(found)))
      call take_result(found, results)
    end if
    call finish(status, stat)
  end subroutine

  integer(c_int) function solve_into(solver, b, x, found) result(status)
    type(weft_solver), intent(in) :: solver
    type(array), intent(in) :: b, x
    type(c_result), intent(inout) :: found(:)
    integer(c_int64_t) :: count
    count = size(found)
    status = weft_success
    call require(status, c_associated(solver%handle), weft_error_argument, "the solver hasn't been created")
    call check_operand(status, "b", b, solver%type, solver%rows * count)
    call check_operand(status, "x", x, solver%type, solver%cols * count)
    if (status == weft_success) status = c_solver_solve(solver%handle, count, b%data, x%data, found)
  end function

  subroutine update_values(solver, A, stat)
    class(weft_solver), intent(inout) :: solver
    type(weft_matrix), intent(in) :: A
    integer, intent(out), optional :: stat
    call finish(c_update_values(solver%handle, A%handle), stat)
  end subroutine

  subroutine destroy_solver(solver)
    class(weft_solver), intent(inout) :: solver
    call c_solver_destroy(solver%handle)
    solver%handle = c_null_ptr
  end subroutine

  ! As many eigenpairs of A x = value mass x as `vectors` has columns. Those come in as the first
  ! guess, or as zeros. `values` is on the host.
  subroutine weft_eigs(A, values, vectors, mass, largest, options, coordinates, result, stat)
    type(weft_matrix), intent(in) :: A
    real(c_double), intent(out) :: values(:)
    class(*), intent(inout), target :: vectors(:, :)
    type(weft_matrix), intent(in), optional :: mass
    logical, intent(in), optional :: largest
    character(*), intent(in), optional :: options
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    type(weft_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    type(array) :: X
    type(c_hints) :: hints
    type(c_result) :: found
    type(c_ptr) :: B
    integer(c_int64_t) :: rows, cols, count
    integer(c_int) :: status, type, wants_largest
    X = array_of(vectors)
    count = size(vectors, 2)
    wants_largest = 0
    if (present(largest)) wants_largest = merge(1, 0, largest)
    status = c_shape(A%handle, rows, cols, type)
    B = c_null_ptr
    if (present(mass)) then
      B = mass%handle
      call require(status, c_associated(B), weft_error_argument, "the mass matrix hasn't been made")
    end if
    call require(status, size(values) == count, weft_error_dimension, "values needs an element for each column of vectors")
    call check_operand(status, "vectors", X, type, rows * count)
    hints = hints_of(status, rows, coordinates)
    if (status == weft_success) status = c_eigs(A%handle, B, wants_largest, to_c(options), hints, count, values, X%data, found)
    if (present(result)) call take_result(found, result)
    call finish(status, stat)
  end subroutine

end module
