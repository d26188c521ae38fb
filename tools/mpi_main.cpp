// `mpirun weft-mpi solve`: `weft solve` with the rows spread over the ranks. Rank 0 opens the
// files, and reports.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>

#include <weft/mpi.hpp>

#include "command.hpp"
#include "history.hpp"
#include "memory_limit.hpp"
#include "output_check.hpp"
#include "outputs.hpp"
#include "problems.hpp"
#include "solve_report.hpp"
#include "spaces.hpp"

namespace command {
namespace {

using weft::Partition;
using weft::Serial;

Partition world() { return {MPI_COMM_WORLD, 0}; }

/// A file that rank 0 has opened, and whose shape all ranks know.
class SharedInput {
 public:
  SharedInput(std::string path, const weft::ReadOptions& limits) : path_(std::move(path)) {
    const Partition ranks = world();
    if (is_given() && ranks.rank() == 0) {
      const weft::MatrixMarketHeader& header = file_.emplace(path_, limits).header();
      shape_ = {header.rows, header.cols, header.field == weft::MatrixMarketHeader::Field::complex};
    }
    communicator_of(ranks).all_reduce(shape_.data(), 3, weft::Max<std::int64_t>{});
  }

  [[nodiscard]] bool is_given() const { return !path_.empty(); }
  [[nodiscard]] std::int64_t rows() const { return shape_[0]; }
  [[nodiscard]] std::int64_t cols() const { return shape_[1]; }
  [[nodiscard]] bool is_complex() const { return shape_[2] != 0; }

  template <class T, class Space>
  weft::DistributedMatrix<T, Space> matrix(Space space, const Partition& range) {
    return weft::detail::mpi::read_rows<T>(
        space, communicator_of(range), path_, [&] { return take(); },
        [&](std::int64_t /*rows*/) { return range; });
  }
  /// Zero if there is no file.
  template <class T, class Space>
  weft::DistributedVector<T, Space> vector(Space space, const Partition& range) {
    if (!is_given()) return {space, range};
    if (rows() > 0 && rows() * cols() != range.size()) {
      throw weft::FileError(path_, 0,
                            weft::detail::message("it is ", rows(), " x ", cols(),
                                                  ", but the matrix needs one vector of ",
                                                  range.size(), " elements"));
    }
    return weft::detail::mpi::read_elements<T>(space, range, path_, [&] { return take(); });
  }

 private:
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  weft::MatrixMarketFile take() { return std::move(file_).value(); }

  std::string path_;
  std::optional<weft::MatrixMarketFile> file_;
  std::array<std::int64_t, 3> shape_{};
};

struct System {
  explicit System(const Request& request)
      : problem(problems::Problem::parse(request.matrix)),
        A(problem ? "" : request.matrix, request.limits),
        b(request.rhs, request.limits),
        x(request.x, request.limits),
        coordinates(request.coordinates, request.limits) {}

  [[nodiscard]] std::int64_t rows() const { return problem ? problem->rows() : A.rows(); }

  std::optional<problems::Problem> problem;
  SharedInput A, b, x, coordinates;
};

/// The unknowns of a node, which a rank's rows don't divide.
std::int64_t node_size(const Request& request, const System& system) {
  const SharedInput& file = system.coordinates;
  const std::int64_t axes = file.cols(), given = request.solve.block_size.value_or(0);
  if (!file.is_given()) return given > 0 && system.rows() % given == 0 ? given : 1;
  if ((axes == 2 || axes == 3) && file.rows() * axes == system.rows() &&
      (given == 0 || given == axes))
    return axes;
  throw weft::FileError(request.coordinates, 0,
                        weft::detail::message("it is ", file.rows(), " x ", axes, ", but must be ",
                                              system.rows(), "/2 x 2 or ", system.rows(), "/3 x 3",
                                              given > 0 ? ", as --block-size says" : ""));
}

weft::DenseMatrix<double, Serial> own_modes(SharedInput& file, const Partition& range) {
  if (!file.is_given()) return {};
  const Partition nodes(MPI_COMM_WORLD, range.local_size() / file.cols());
  const auto own = file.matrix<double>(Serial{}, nodes).local_rows();
  return weft::rigid_body_modes(
      weft::convert<weft::DenseMatrix>(own, {.max_slots = range.local_size()}));
}

template <class T, class Space>
Report solve_on(Space space, const Request& request, System& system) {
  const auto range = Partition::even(MPI_COMM_WORLD, system.rows(), node_size(request, system));
  const std::int64_t memory = request.limits.max_memory_bytes;
  const auto A = system.problem
                     ? weft::DistributedMatrix(space, range,
                                               system.problem->generate_rows<T>(
                                                   range.first(), range.local_size(), memory))
                     : system.A.matrix<T>(space, range);
  auto b = system.b.vector<T>(space, range);
  auto x = system.x.vector<T>(space, range);
  if (!system.b.is_given()) {
    weft::DistributedVector<T, Space> ones(space, range);
    weft::fill(ones, 1);
    weft::spmv(A, ones, b);
  }
  const auto modes = own_modes(system.coordinates, range);

  weft::SolverOptions options = request.solve;
  options.history = true;
  options.max_memory_bytes =
      joined(&range, std::min(memory, INT64_MAX / range.ranks()), weft::Min<std::int64_t>{}) *
      range.ranks();
  std::optional<weft::Solver<T, Space>> solver;
  weft::SolveResult result;
  const double seconds = seconds_for(
      space, [&] { result = solver.emplace(std::cref(A), modes, options).solve(b, x); });
  if (!request.output.empty()) {
    auto host = weft::copy_to(Serial{}, x);
    for (T& element : std::span(host.local().data(), range.local_size()))
      element = without_nan_sign(element);
    weft::write_matrix_market(request.output, host);
  }

  Report report;
  report.add("matrix", request.matrix);
  report.add("rows", A.rows());
  report.add("cols", A.cols());
  report.add("entries", A.entries());
  report.add("ranks", std::int64_t{range.ranks()});
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  report_method(result, solver->preconditioner(), report);
  if (!result.reason.empty()) report.add("chosen_because", with_flags(result.reason));
  report.add("solve_seconds", seconds);
  Request own = request;
  if (range.rank() != 0) own.history.clear();
  report_outcome(own, {result}, report);
  return report;
}

AnySpace space_for_rank(const std::string& name) {
#if WEFT_HAS_CUDA
  const int place = weft::rank_on_node(MPI_COMM_WORLD);
  if ((name.empty() || name == weft::Cuda::name) && weft::Device::count() > 0)
    weft::Device(place % weft::Device::count()).make_current();
#endif
  return choose_space(name);
}

Report solve_on_ranks(const Request& request) {
  check_history_path(request.history);
  if (!request.null_space.empty())
    throw weft::ArgumentError("--null-space needs one process; use weft solve");
  if ((request.matrix == "-") + (request.x == "-") + (request.rhs == "-") +
          (request.coordinates == "-") >
      1)
    throw weft::ArgumentError("only one input can be '-', which is standard input");
  const AnySpace chosen = space_for_rank(request.space);
  System system(request);
  if (system.A.rows() != system.A.cols()) {
    throw weft::FileError(request.matrix, 0,
                          "A is " + std::to_string(system.A.rows()) + " x " +
                              std::to_string(system.A.cols()) +
                              ", but solve needs a square matrix");
  }
  const bool is_complex = system.A.is_complex() || system.b.is_complex() || system.x.is_complex();
  return std::visit(
      [&](auto space) {
        return is_complex ? solve_on<weft::Complex<double>>(space, request, system)
                          : solve_on<double>(space, request, system);
      },
      chosen);
}

Report run_together(const Request& given) {
  const Partition ranks = world();
  return weft::collectively(ranks, [&] {
    if (ranks.rank() == 0) check_outputs(given);
    // By default a node's ranks share its memory.
    Request request = given;
    const int sharing = joined(&ranks, weft::rank_on_node(MPI_COMM_WORLD), weft::Max<int>{}) + 1;
    std::int64_t& limit = request.limits.max_memory_bytes;
    if (limit == weft::host_memory_limit()) limit /= sharing;
    set_memory_limit(limit);
    return request.run(request);
  });
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) {
  using namespace command;
  int provided = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 0) std::cout.rdbuf(nullptr);  // for the help
  const Program program{"weft-mpi", solve_on_ranks};
  const int status = conclude(program, argc, argv, rank == 0, run_together);
  MPI_Finalize();
  return status;
}
