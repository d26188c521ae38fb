// Products on the CPU, on the families at a quarter of their size: tuned against the peers that
// tune, and plain CSR against the others.
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "support/compare.hpp"
#include "support/families.hpp"
#include "tuned/host_peers.hpp"

namespace bench {
namespace {

template <class T>
struct Operands {
  Operands(const HostMatrix& source, int threads)
      : space(host_with(threads)),
        values(space, source.entries()),
        x(weft::copy_to(space, random_vector<T>(source.cols(), 1))),
        y(space, source.rows()),
        expected(space, source.rows()),
        raw{threads,
            static_cast<int>(source.rows()),
            static_cast<int>(source.cols()),
            const_cast<int*>(source.offsets().data()),  // the peers' interfaces know no const
            const_cast<int*>(source.columns().data()),
            values.data(),
            x.data(),
            y.data()} {
    weft::copy(source.values(), values);
    for (int row = 0; row < raw.rows; ++row) {
      double sum = 0;
      for (int k = raw.offsets[row]; k < raw.offsets[row + 1]; ++k) {
        sum += double{values[k]} * x[raw.columns[k]];
      }
      expected[row] = static_cast<T>(sum);
    }
  }

  [[nodiscard]] auto csr() const {
    return weft::CsrView(space, raw.rows, raw.cols, values.size(), raw.offsets, raw.columns,
                         raw.values);
  }

  Contender checked(const std::string& name, const std::function<void()>& run) {
    return {name, run, [this, run] {
              weft::fill(y, std::numeric_limits<T>::quiet_NaN());
              run();
              weft::axpy(-1, expected, y);
              require_near(weft::norm2(y), 0,
                           1000 * std::numeric_limits<T>::epsilon() * weft::norm2(expected));
            }};
  }

  /// `A`'s product against the peers that tune, or against the others.
  template <class Matrix>
  Contest contest(const Matrix& A, double matrix_bytes, bool tuned) {
    Contest out{[] {},
                matrix_bytes + static_cast<double>(x.size() + y.size()) * sizeof(T),
                {checked("weft", [this, &A] { weft::spmv(A, x, y); })}};
    for (const HostPeer& peer : host_peers()) {
      if (peer.tunes != tuned || (raw.threads > 1 && !peer.threaded)) continue;
      out.contenders.push_back(checked(peer.name, std::get<Prepare<T>>(peer.prepare)(raw)));
    }
    return out;
  }

  Host space;
  weft::Vector<T, Host> values, x, y, expected;
  HostProduct<T> raw;
};

template <class T>
void stage_csr(const HostMatrix& source, int threads, const Judge& judge) {
  Operands<T> operands(source, threads);
  const auto A = operands.csr();
  const std::int64_t bytes = A.entries() * std::int64_t{sizeof(T) + 4} + A.rows() * 4;
  judge(operands.contest(A, static_cast<double>(bytes), false));
}

template <class T>
void stage_tuned(const HostMatrix& source, int threads, const Judge& judge) {
  Operands<T> operands(source, threads);
  const auto A = operands.csr();
  const auto tuned = weft::tune(A);
  Contest contest = operands.contest(tuned, static_cast<double>(tuned.describe().bytes), true);
  contest.contenders.push_back(
      operands.checked("csr", [&] { weft::spmv(A, operands.x, operands.y); }));
  contest.contenders.back().is_peer = false;
  judge(contest);
}

/// The set-up's time, beside that of one CSR product.
void stage_tune(const HostMatrix& source, int threads, const Judge& judge) {
  Operands<double> operands(source, threads);
  const auto A = operands.csr();
  Contender product = operands.checked("csr", [&] { weft::spmv(A, operands.x, operands.y); });
  product.is_peer = false;
  judge({[] {}, 0, {{"weft", [&] { static_cast<void>(weft::tune(A)); }}, product}});
}

const Registration add_host_spmv([] {
  // A family's contests run one after the other, and share the matrix.
  static HostMatrix matrix;
  static std::string made;
  for (const Family& family : families(0.25)) {
    for (const auto& [group, stage] : {std::pair{"csr/double/", &stage_csr<double>},
                                       {"csr/float/", &stage_csr<float>},
                                       {"tuned/double/", &stage_tuned<double>},
                                       {"tuned/float/", &stage_tuned<float>},
                                       {"tune/", &stage_tune}}) {
      for (const int threads : host_thread_counts()) {
        add_contest("host/" + (group + std::to_string(threads)), family.name,
                    [family, threads, run = stage](const Judge& judge) {
                      if (std::exchange(made, family.name) != family.name) matrix = family.make();
                      run(matrix, threads, judge);
                    });
      }
    }
  }
});

}  // namespace
}  // namespace bench
