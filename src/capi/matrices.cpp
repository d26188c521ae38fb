// The C interface's matrices and their assembly.
#include <utility>

#include <weft/sparse/assembler.hpp>

#include "indices.hpp"
#include "matrix.hpp"

namespace weft::capi {
namespace {

/// Returns `work()`, whose errors count from zero.
template <class Work>
auto in_base(int base, const Work& work) try {
  return work();
} catch (const StructureError& error) {
  if (base == 0) throw;
  detail::fail<StructureError>(
      error.what(), "; the indices are one-based, so add 1 to each index and position here");
}

/// A valid pattern, and the copies that it may view.
template <class Space>
std::pair<detail::AnyPattern<Space>, std::shared_ptr<void>> pattern_from(
    Space space, std::int64_t rows, std::int64_t cols, std::int64_t entries, weft_indices offsets,
    weft_indices columns, int base) {
  check_base(base);
  detail::check_csr_shape("weft_matrix_view_csr", rows, cols, entries, 8, 8);
  const auto footprint = [](auto view) { return detail::AnyIndices(detail::footprint(view)); };
  detail::AnyPattern<Space> pattern{space, rows, cols,
                                    on_indices("the offsets", space, offsets, rows + 1, footprint),
                                    on_indices("the columns", space, columns, entries, footprint)};
  std::shared_ptr<detail::OwnedPattern<Space>> copies;
  if (base == 1) {
    const auto first = on_indices("the offsets", space, offsets, 1, [](auto view) -> std::int64_t {
      return copy_to(Serial{}, view)[0];
    });
    if (first != 1)
      detail::fail<StructureError>("weft_matrix_view_csr: the first offset is ", first,
                                   ", but with one-based indices must be 1");
  }
  if (base == 1 || columns.bits > offsets.bits) {
    const auto copied = [&](weft_indices given, std::int64_t size,
                            std::int64_t most) -> detail::IndexArray<Space> {
      if (most < detail::highest<std::int32_t>)
        return zero_based<std::int32_t>("", space, given, size, base);
      return zero_based<std::int64_t>("", space, given, size, base);
    };
    const std::int64_t extent = detail::max(rows, cols);
    copies = std::make_shared<detail::OwnedPattern<Space>>(
        rows, cols, copied(offsets, rows + 1, detail::max(extent, entries)),
        copied(columns, entries, extent));
    pattern = copies->view();
  }
  in_base(base, [&] {
    detail::AnyCsr<float, Space>(pattern, nullptr).visit([]<class View>(View csr) {
      using Index = typename View::index_type;
      using Offset = typename View::offset_type;
      detail::check_csr_shape("CSR", csr.rows(), csr.cols(), csr.entries(), sizeof(Index),
                              sizeof(Offset));
      detail::CsrPatternOps<Space, Index, Offset>::validate("CSR", csr.cols(), csr.offsets(),
                                                            csr.columns());
    });
  });
  return {pattern, std::move(copies)};
}

template <class Space>
class TypedAssembler final : public weft_assembler {
 public:
  using Plan = Assembler<Space, std::int32_t, std::int64_t>;

  /// `size` is that of an element, or 0 for triplets.
  TypedAssembler(Plan plan, std::int64_t elements, std::int64_t size, bool is_by_columns)
      : plan_(std::move(plan)), elements_(elements), size_(size), is_by_columns_(is_by_columns) {}

  std::unique_ptr<weft_matrix> assemble(std::int64_t count, weft_type type, const void* values,
                                        weft_matrix* A) const override {
    check_count(count, size_ > 0 ? elements_ * size_ * size_ : plan_.triplets());
    return on_type(type, [&]<class T>(T /*tag*/) {
      const T* first = static_cast<const T*>(values);
      if (size_ == 0) return assemble_from<T>(VectorView(plan_.space(), first, count), A);
      const std::int64_t down = is_by_columns_ ? 1 : size_, across = is_by_columns_ ? size_ : 1;
      return assemble_from<T>(
          ArrayView<const T, 3, Space>(plan_.space(), first, {elements_, size_, size_},
                                       {size_ * size_, down, across}),
          A);
    });
  }

  void assemble_vector(std::int64_t count, weft_type type, const void* values,
                       void* b) const override {
    if (size_ == 0)
      detail::fail<ArgumentError>("only an assembler of elements takes their vectors");
    check_count(count, elements_ * size_);
    on_type(type, [&]<class T>(T /*tag*/) {
      const Space space = plan_.space();
      plan_.assemble_vector(
          DenseMatrixView<const T, Space>(space, static_cast<const T*>(values), {elements_, size_}),
          VectorView(space, static_cast<T*>(b), plan_.rows()));
    });
  }

 private:
  static void check_count(std::int64_t count, std::int64_t needed) {
    if (count != needed)
      detail::fail<DimensionError>("there are ", count, " values, but the assembler needs ",
                                   needed);
  }

  template <class T, class Values>
  std::unique_ptr<weft_matrix> assemble_from(const Values& values, weft_matrix* A) const {
    using Typed = TypedMatrix<T, Space>;
    if (A != nullptr) {
      auto* own = Typed::of(*A, "A", "the values").assembled;
      if (own == nullptr)
        detail::fail<ArgumentError>("A must be new, or come from an assembler and not be tuned");
      plan_.assemble(values, *own);
      return nullptr;
    }
    auto csr =
        std::make_shared<CsrMatrix<T, Space, std::int32_t, std::int64_t>>(plan_.assemble(values));
    auto made = std::make_unique<Typed>(*csr, csr);
    made->assembled = csr.get();
    return made;
  }

  Plan plan_;
  std::int64_t elements_;
  std::int64_t size_;
  bool is_by_columns_;
};

}  // namespace
}  // namespace weft::capi

using namespace weft::capi;

weft_status weft_matrix_view_csr(const weft_space* space, std::int64_t rows, std::int64_t cols,
                                 std::int64_t entries, weft_indices offsets, weft_indices columns,
                                 int base, weft_type type, const void* values, weft_matrix** A) {
  return create(A, [&] {
    return on_space(space, [&]<class Space>(Space on) {
      const auto found = pattern_from(on, rows, cols, entries, offsets, columns, base);
      return on_type(type, [&]<class T>(T /*tag*/) -> std::unique_ptr<weft_matrix> {
        const auto* first = static_cast<const T*>(values);
        weft::detail::check_pointer("weft_matrix_view_csr", "values", first, entries);
        return std::make_unique<TypedMatrix<T, Space>>(
            weft::detail::AnyCsr<T, Space>(found.first, first), found.second);
      });
    });
  });
}

weft_status weft_matrix_tune(const weft_matrix* A, weft_matrix** tuned) {
  return create(tuned, [&] { return given(A, "A").tuned(); });
}

weft_status weft_agree(const weft_ranks* ranks, weft_status status) {
  if (ranks == nullptr) return status;
  return guarded([&] {
    together(*reinterpret_cast<const weft::detail::distributed::Communicator*>(ranks), [&] {
      if (status == WEFT_ERROR_DIMENSION) throw weft::DimensionError(weft_last_error());
      if (status != WEFT_SUCCESS) throw weft::ArgumentError(weft_last_error());
    });
  });
}

weft_status weft_matrix_distribute(const weft_ranks* ranks, const weft_matrix* rows,
                                   weft_matrix** A) {
  return create(A, [&] {
    const auto& comm =
        given(reinterpret_cast<const weft::detail::distributed::Communicator*>(ranks), "ranks");
    return together(comm, [&] {
      if (rows == nullptr)
        weft::detail::fail<weft::ArgumentError>("rows is NULL, after: ", weft_last_error());
      return rows->distributed(comm);
    });
  });
}

weft_status weft_matrix_shape(const weft_matrix* A, std::int64_t* rows, std::int64_t* cols,
                              weft_type* type) {
  return guarded([&] {
    const weft_matrix& matrix = given(A, "A");
    if (rows != nullptr) *rows = matrix.rows;
    if (cols != nullptr) *cols = matrix.cols;
    if (type != nullptr) *type = matrix.type;
  });
}

void weft_matrix_destroy(weft_matrix* A) { delete A; }

weft_status weft_multiply(const void* alpha, const weft_matrix* A, std::int64_t count,
                          const void* X, const void* beta, void* Y) {
  return guarded([&] { given(A, "A").together([&] { A->multiply(alpha, count, X, beta, Y); }); });
}

weft_status weft_assembler_from_triplets(const weft_space* space, std::int64_t rows,
                                         std::int64_t cols, std::int64_t count,
                                         weft_indices row_indices, weft_indices column_indices,
                                         int base, weft_assembler** assembler) {
  return create(assembler, [&] {
    check_base(base);
    return on_space(space, [&]<class Space>(Space on) -> std::unique_ptr<weft_assembler> {
      auto plan = in_base(base, [&] {
        return typename TypedAssembler<Space>::Plan(
            rows, cols, zero_based<std::int32_t>("the row indices", on, row_indices, count, base),
            zero_based<std::int32_t>("the column indices", on, column_indices, count, base));
      });
      return std::make_unique<TypedAssembler<Space>>(std::move(plan), 0, 0, false);
    });
  });
}

weft_status weft_assembler_from_elements(const weft_space* space, std::int64_t unknowns,
                                         std::int64_t elements, std::int64_t size,
                                         weft_indices table, int base, weft_layout layout,
                                         weft_assembler** assembler) {
  return create(assembler, [&] {
    const char* op = "weft_assembler_from_elements";
    check_base(base);
    weft::detail::check_at_least(op, "size", size, 1);
    if (layout != WEFT_ROW_MAJOR && layout != WEFT_COLUMN_MAJOR)
      weft::detail::fail<weft::ArgumentError>(op, ": the layout is ", static_cast<int>(layout),
                                              ", which is no weft_layout");
    const auto count = static_cast<std::int64_t>(
        weft::detail::checked_bytes(op, elements, static_cast<std::size_t>(size)));
    return on_space(space, [&]<class Space>(Space on) -> std::unique_ptr<weft_assembler> {
      const auto indices = zero_based<std::int32_t>("the table's indices", on, table, count, base);
      const weft::DenseMatrixView<const std::int32_t, Space> view(on, indices.data(),
                                                                  {elements, size});
      auto plan =
          in_base(base, [&] { return typename TypedAssembler<Space>::Plan(unknowns, view); });
      return std::make_unique<TypedAssembler<Space>>(std::move(plan), elements, size,
                                                     layout == WEFT_COLUMN_MAJOR);
    });
  });
}

weft_status weft_assemble(const weft_assembler* assembler, std::int64_t count, weft_type type,
                          const void* values, weft_matrix** A) {
  return guarded([&] {
    if (auto made = given(assembler, "assembler").assemble(count, type, values, given(A, "A")))
      *A = made.release();
  });
}

weft_status weft_assemble_vector(const weft_assembler* assembler, std::int64_t count,
                                 weft_type type, const void* values, void* b) {
  return guarded([&] { given(assembler, "assembler").assemble_vector(count, type, values, b); });
}

void weft_assembler_destroy(weft_assembler* assembler) { delete assembler; }
