#include "inputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "memory_limit.hpp"
#include "status_line.hpp"

namespace command {
namespace {

using Header = weft::MatrixMarketHeader;

void check_standard_input(const Request& request) {
  if ((request.matrix == "-") + (request.x == "-") + (request.rhs == "-") +
          (request.coordinates == "-") + (request.null_space == "-") + (request.mass == "-") >
      1) {
    throw weft::ArgumentError("only one input can be '-', which is standard input");
  }
}

/// A name such as "poisson4d:8" is more likely a slip than a missing file.
void refuse_unknown_problem(const std::string& name) {
  const bool looks_generated = name.find_first_of("/.") == std::string::npos &&
                               (name.find(':') != std::string::npos ||
                                name.starts_with("poisson") || name.starts_with("hpcg"));
  if (looks_generated && access(name.c_str(), F_OK) != 0) {
    throw weft::FileError(
        name, 0, std::string("no such file, and a generated problem is ") + problems::spellings);
  }
}

/// Adds a progress line. The file owns it, so it is erased as soon as the file has been read.
weft::ReadOptions with_progress(weft::ReadOptions options) {
  if (!StatusLine::is_visible()) return options;
  options.progress = [line = std::make_shared<StatusLine>()](std::int64_t done,
                                                             std::int64_t listed) {
    line->show("reading: " + std::to_string(done) +
               (listed > 0 ? " of " + std::to_string(listed) : "") + " entries");
  };
  return options;
}

/// A bare column counts as a matrix of one column.
template <class T>
weft::CsrMatrix<T, weft::Serial> read_as_matrix(weft::MatrixMarketFile file) {
  if (file.header().format != Header::Format::plain)
    return weft::read_matrix_market<T>(std::move(file));
  const auto column = weft::read_matrix_market_vector<T>(std::move(file));
  const weft::DenseMatrixView<const T, weft::Serial> dense({}, column.data(), {column.size(), 1});
  return weft::convert<weft::CsrMatrix>(dense);
}

}  // namespace

VectorInput::VectorInput(const std::string& path, const weft::ReadOptions& limits) : path_(path) {
  if (!path.empty()) file_.emplace(path, with_progress(limits));
}

bool VectorInput::is_complex() const {
  return file_ && file_->header().field == Header::Field::complex;
}

void VectorInput::check_size(std::int64_t found, std::int64_t needed) const {
  if (found == needed) return;
  throw weft::FileError(path_, 0,
                        "the vector has " + std::to_string(found) +
                            " elements, but the matrix needs " + std::to_string(needed));
}

template <class T>
weft::DenseMatrix<T, weft::Serial> VectorInput::load_columns(std::int64_t size,
                                                             std::optional<std::int64_t> count) {
  constexpr auto layout = weft::Layout::column_major;
  if (!file_) return {weft::Serial{}, {size, count.value_or(1)}, layout};
  const Header header = file_->header();
  // One row is a vector too, unless that is all that A has.
  const bool has_several = header.cols > 1 && (header.rows != 1 || size == 1);
  const std::int64_t found = has_several ? header.cols : 1;
  if (found != count.value_or(found)) {
    throw weft::FileError(path_, 0,
                          "the number of its columns is " + std::to_string(found) +
                              ", but that of the right-hand sides is " +
                              std::to_string(count.value_or(0)));
  }
  if (has_several) {
    check_size(header.rows, size);
    require_memory(static_cast<double>(size) * static_cast<double>(found) * sizeof(T),
                   path_ + ": its columns");
    return weft::convert<weft::DenseMatrix>(weft::read_matrix_market<T>(std::move(*file_)),
                                            {.max_slots = size * found, .layout = layout});
  }
  weft::DenseMatrix<T, weft::Serial> column(weft::Serial{}, {size, 1}, layout);
  weft::copy(load(weft::Serial{}, size, T{}), column.flat());
  return column;
}

template weft::DenseMatrix<double, weft::Serial> VectorInput::load_columns(
    std::int64_t, std::optional<std::int64_t>);
template weft::DenseMatrix<Complex, weft::Serial> VectorInput::load_columns(
    std::int64_t, std::optional<std::int64_t>);

MatrixInput::MatrixInput(const std::string& path, const weft::ReadOptions& limits) : path_(path) {
  if (!path.empty()) file_.emplace(path, with_progress(limits));
}

bool MatrixInput::is_complex() const {
  return file_ && file_->header().field == Header::Field::complex;
}

template <class T>
weft::CsrMatrix<T, weft::Serial> MatrixInput::load_sparse(const ShapeCheck& check) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  auto read = read_as_matrix<T>(std::move(file_.value()));
  if (const std::string cause = check(read.rows(), read.cols()); !cause.empty()) {
    throw weft::FileError(path_, 0,
                          "it is " + std::to_string(read.rows()) + " x " +
                              std::to_string(read.cols()) + ", but " + cause);
  }
  return read;
}

template weft::CsrMatrix<double, weft::Serial> MatrixInput::load_sparse(const ShapeCheck&);
template weft::CsrMatrix<Complex, weft::Serial> MatrixInput::load_sparse(const ShapeCheck&);

weft::DenseMatrix<double, weft::Serial> modes_for(const Request& request, MatrixInput& file,
                                                  std::int64_t unknowns) {
  if (!file.is_given()) return {};
  const auto coordinates = file.load<double>([&](std::int64_t nodes,
                                                 std::int64_t axes) -> std::string {
    if ((axes != 2 && axes != 3) || nodes * axes != unknowns) {
      const std::string count = std::to_string(unknowns);
      return "must be " + count + "/2 x 2 or " + count + "/3 x 3, for the " + count + " unknowns";
    }
    return request.solve.block_size.value_or(axes) == axes
               ? ""
               : "--block-size is " + std::to_string(request.solve.block_size.value_or(0));
  });
  return weft::rigid_body_modes(coordinates);
}

Inputs::Inputs(const Request& request) : request_(request) {
  check_standard_input(request);
  x = VectorInput(request.x, request.limits);
  rhs = VectorInput(request.rhs, request.limits);
  mass = MatrixInput(request.mass, request.limits);
  coordinates = MatrixInput(request.coordinates, request.limits);
  if (request.null_space != "constant")
    null_space = MatrixInput(request.null_space, request.limits);
  if (const auto problem = problems::Problem::parse(request.matrix)) {
    source_ = *problem;
    header_ = {.rows = problem->rows(), .cols = problem->rows(), .entries = problem->entries()};
  } else {
    refuse_unknown_problem(request.matrix);
    header_ = source_.emplace<weft::MatrixMarketFile>(request.matrix, with_progress(request.limits))
                  .header();
  }
}

void Inputs::require_square(const std::string& subcommand, const char* otherwise) const {
  if (header_.rows == header_.cols) return;
  throw weft::DimensionError(request_.matrix + " is " + std::to_string(header_.rows) + " x " +
                             std::to_string(header_.cols) + ", but " + subcommand +
                             " needs a square matrix" + otherwise);
}

AnyMatrix Inputs::load_matrix(int vectors) {
  const bool is_complex = header_.field == Header::Field::complex || x.is_complex() ||
                          rhs.is_complex() || null_space.is_complex() || mass.is_complex();
  AnyMatrix matrix = is_complex ? load_as<Complex>() : load_as<double>();
  const double bytes = std::visit(
      [&]<class Matrix>(const Matrix& A) {
        return static_cast<double>(csr_bytes(A)) +
               static_cast<double>(vectors) * static_cast<double>(std::max(A.rows(), A.cols())) *
                   sizeof(typename Matrix::value_type);
      },
      matrix);
  require_memory(bytes,
                 request_.matrix + ": the matrix and " + std::to_string(vectors) + " vectors");
  return matrix;
}

template <class T>
AnyMatrix Inputs::load_as() {
  constexpr std::int64_t narrow = std::numeric_limits<std::int32_t>::max();
  const std::int64_t copies = header_.symmetry == Header::Symmetry::general ? 1 : 2;
  if (std::max(header_.rows, header_.cols) > narrow)
    return load_as<T, std::int64_t, std::int64_t>();
  if (header_.entries > narrow / copies) return load_as<T, std::int32_t, std::int64_t>();
  return load_as<T, std::int32_t, std::int32_t>();
}

template <class T, class Index, class Offset>
AnyMatrix Inputs::load_as() {
  if (const auto* problem = std::get_if<problems::Problem>(&source_)) {
    return problem->generate<T, Index, Offset>(request_.limits.max_memory_bytes);
  }
  return weft::read_matrix_market<T, Index, Offset>(
      std::move(std::get<weft::MatrixMarketFile>(source_)));
}

Report describe(const Request& request, const AnyMatrix& matrix) {
  Report report;
  report.add("matrix", request.matrix);
  std::visit(
      [&](const auto& A) {
        report.add("rows", A.rows());
        report.add("cols", A.cols());
        report.add("entries", A.entries());
      },
      matrix);
  return report;
}

}  // namespace command
