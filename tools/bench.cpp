// `weft bench`: times y = A x for each layout on each space, beside cuSPARSE.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "command.hpp"
#include "inputs.hpp"
#include "spaces.hpp"

namespace command {
namespace {

// A batch is long enough to hide the fences around it, and the rounds are enough for a median.
constexpr double batch_seconds = 0.01;
constexpr int rounds = 11;

/// One way to compute the product.
struct Contender {
  std::string space;
  std::string library;
  std::string layout;
  double setup_seconds;
  std::function<double(std::int64_t products)> time;
  double seconds = 0;  // the median for one product
};

/// A vector x, and A x by a plain loop, to check the contenders against.
template <class T>
class Reference {
 public:
  template <class Matrix>
  explicit Reference(const Matrix& A)
      : x_({}, A.cols()), y_({}, A.rows()), tolerance_({}, A.rows()) {
    for (std::int64_t j = 0; j < A.cols(); ++j) x_[j] = 1 + static_cast<double>(j % 7) / 8;
    for (std::int64_t i = 0; i < A.rows(); ++i) {
      const std::int64_t begin = A.offsets()[i];
      const std::int64_t end = A.offsets()[i + 1];
      double scale = std::numeric_limits<double>::min();
      for (std::int64_t k = begin; k < end; ++k) {
        const T term = A.values()[k] * x_[A.columns()[k]];
        y_[i] += term;
        scale += modulus(term);
      }
      tolerance_[i] = static_cast<double>(end - begin + 4) * scale * 0x1p-51;
    }
  }

  [[nodiscard]] const weft::Vector<T, weft::Serial>& x() const { return x_; }

  /// Any order of summation passes. A row that isn't finite can't be judged.
  void check(const std::string& who, const weft::Vector<T, weft::Serial>& y) const {
    for (std::int64_t i = 0; i < y.size(); ++i) {
      if (std::isfinite(tolerance_[i]) && !(modulus(y[i] - y_[i]) <= tolerance_[i])) {
        throw weft::Error(who + " gave a wrong product in row " + std::to_string(i + 1));
      }
    }
  }

 private:
  static double modulus(T value) {
    using std::abs;
    return abs(value);
  }

  weft::Vector<T, weft::Serial> x_;
  weft::Vector<T, weft::Serial> y_;
  weft::Vector<double, weft::Serial> tolerance_;
};

/// Times `make`, checks the product of the matrix that it gives, and only then lets it compete.
template <class Space, class Make, class T>
Contender enter(Space space, const std::string& library, const std::string& layout,
                const Make& make, const Reference<T>& reference) {
  auto A = make();  // the first time also loads code
  A.reset();
  const double setup_seconds = seconds_for(space, [&] { A = make(); });
  const auto x = std::make_shared<weft::Vector<T, Space>>(weft::copy_to(space, reference.x()));
  const auto y = std::make_shared<weft::Vector<T, Space>>(space, A->rows());
  weft::spmv(*A, *x, *y);
  reference.check(library + " on " + Space::name, weft::copy_to(weft::Serial{}, *y));

  return {Space::name, library, layout, setup_seconds, [space, A, x, y](std::int64_t products) {
            return seconds_for(space, [&] {
              for (std::int64_t i = 0; i < products; ++i) weft::spmv(*A, *x, *y);
            });
          }};
}

/// Enters weft's layouts on a space, and on a GPU cuSPARSE with each of its algorithms.
template <class Space, class Matrix, class T>
void enter_all(Space space, const Matrix& host, const Reference<T>& reference,
               std::vector<Contender>& contenders, [[maybe_unused]] Report& report) {
  auto A = std::make_shared<decltype(place(space, host))>(place(space, host));
  contenders.push_back(enter(space, "weft", "csr", [&] { return A; }, reference));
  contenders.back().setup_seconds = 0;
  const auto tune = [&] { return std::make_shared<weft::TunedMatrix<T, Space>>(weft::tune(*A)); };
  contenders.push_back(enter(space, "weft", "tuned", tune, reference));
#if WEFT_HAS_CUDA
  if constexpr (std::same_as<Space, weft::Cuda>) {
    using enum weft::CusparseAlgorithm;
    try {
      for (const weft::CusparseAlgorithm algorithm : {alg1, alg2}) {
        const auto wrap = [&] { return std::make_shared<weft::CusparseMatrix<T>>(*A, algorithm); };
        contenders.push_back(enter(space, "cusparse", "csr", wrap, reference));
      }
    } catch (const weft::Error& error) {
      report.add("cusparse_error", error.what());
    }
  }
#endif
}

/// The contenders take turns, so that a change in the machine's speed falls on all alike.
void measure(std::vector<Contender>& contenders) {
  std::vector<std::int64_t> batches(contenders.size(), 1);
  for (std::size_t c = 0; c < contenders.size(); ++c) {
    while (contenders[c].time(batches[c]) < batch_seconds) batches[c] *= 2;
  }
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t c = 0; c < contenders.size(); ++c) {
      contenders[c].time(1);  // wakes the threads or the GPU, and refills the cache
      samples[c].push_back(contenders[c].time(batches[c]) / static_cast<double>(batches[c]));
    }
  }
  for (std::size_t c = 0; c < contenders.size(); ++c) {
    std::ranges::sort(samples[c]);
    contenders[c].seconds = samples[c][rounds / 2];
  }
}

/// Of a library's algorithms on one space, only the fastest counts.
std::vector<Contender> best_of_each(const std::vector<Contender>& contenders) {
  std::vector<Contender> best;
  for (const Contender& next : contenders) {
    const bool same_kind = !best.empty() && best.back().space == next.space &&
                           best.back().library == next.library && best.back().layout == next.layout;
    if (!same_kind) best.push_back(next);
    if (next.seconds < best.back().seconds) best.back() = next;
  }
  return best;
}

/// The products after which a tuned matrix has made up for its set-up, against weft's CSR.
Datum repaid_after(const Contender& tuned, const Contender& csr) {
  if (tuned.seconds >= csr.seconds) return "never";
  return static_cast<std::int64_t>(std::ceil(tuned.setup_seconds / (csr.seconds - tuned.seconds)));
}

std::vector<Record> tabulate(const std::vector<Contender>& contenders, std::int64_t bytes) {
  std::vector<Record> rows;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const Contender& contender = contenders[i];
    const auto peer = std::ranges::find_if(contenders, [&](const Contender& other) {
      return other.space == contender.space && other.library != "weft";
    });
    const bool has_peer = peer != contenders.end();
    const Contender& baseline = has_peer ? *peer : contenders.front();
    rows.push_back(
        {{"space", contender.space},
         {"library", contender.library},
         {"layout", contender.layout},
         {"spmv_seconds", contender.seconds},
         {"gb_per_second", static_cast<double>(bytes) / contender.seconds / 1e9},
         {"speedup", baseline.seconds / contender.seconds},
         {"baseline", has_peer ? baseline.library : baseline.space},
         {"setup_seconds", contender.setup_seconds},
         {"pays_after",
          contender.layout == "tuned" ? repaid_after(contender, contenders[i - 1]) : Datum("-")}});
  }
  return rows;
}

}  // namespace

Report bench(const Request& request) {
  const std::vector<AnySpace> spaces =
      request.space.empty() ? present_spaces() : std::vector{choose_space(request.space)};
  const AnyMatrix matrix = Inputs(request).load_matrix(8);
  Report report = describe(request, matrix);

  std::vector<Contender> contenders;
  const auto prepare = [&]<class Matrix>(const Matrix& A) {
    using T = typename Matrix::value_type;
    const Reference<T> reference(A);
    for (const AnySpace& any : spaces) {
      std::visit([&](auto space) { enter_all(space, A, reference, contenders, report); }, any);
    }
    return csr_bytes(A) + (A.rows() + A.cols()) * std::int64_t{sizeof(T)};
  };
  const std::int64_t bytes = std::visit(prepare, matrix);
  measure(contenders);
  report.add("moved_bytes", bytes);
  report.add_table("results", tabulate(best_of_each(contenders), bytes));
  return report;
}

}  // namespace command
