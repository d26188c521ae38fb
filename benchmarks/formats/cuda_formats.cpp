// The other formats against cuSPARSE's for the same arrays, transposition, and assembly.
#include <cstdint>
#include <vector>

#include "support/gpu_product.hpp"

namespace bench {
namespace {

using GpuMatrix = weft::CsrMatrix<double, weft::Cuda>;

/// `ours` against cuSPARSE's products with `stored`.
template <class Ours, class Stored>
Contest against_same_format(Product<double>& p, const Ours& ours, const Stored& stored) {
  Contest contest{fence_gpu,
                  static_cast<double>(ours.bytes() + 8 * (p.x.size() + p.y.size())),
                  {p.enter("weft", ours, rounding<double>)}};
  p.add_peers(stored, contest);
  return contest;
}

void stage_coo(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto coo = weft::convert<weft::CooMatrix>(p.A);
  judge(against_same_format(p, coo, coo));
}

/// Without the row offsets that an owner keeps.
void stage_coo_view(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto coo = weft::convert<weft::CooMatrix>(p.A);
  const weft::CooView bare(p.gpu, coo.rows(), coo.cols(), coo.entries(),
                           coo.view().row_indices().data(), coo.view().columns().data(),
                           coo.values().data(), weft::CooOrder::by_row);
  judge(against_same_format(p, bare, coo));
}

void stage_sell(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto sell = weft::convert<weft::SellMatrix>(p.A);
  judge(against_same_format(p, sell, sell));
}

/// weft's blocks are row-major, and cuSPARSE gets both layouts.
void stage_bsr(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const auto by_rows = weft::convert<weft::BsrMatrix>(p.A);
  const auto by_columns = weft::convert<weft::BsrMatrix>(
      p.A, {.block_size = by_rows.block_size(), .layout = weft::Layout::column_major});
  Contest contest = against_same_format(p, by_rows, by_rows);
  const std::size_t first = contest.contenders.size();
  p.add_peers(by_columns, contest);
  for (std::size_t i = first; i < contest.contenders.size(); ++i)
    contest.contenders[i].name += "_col";
  judge(contest);
}

/// A format that cuSPARSE lacks, against its CSR.
template <weft::Format Format>
void stage_other(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  const weft::DynamicMatrix stored(p.A, Format);
  judge(p.against_cusparse(p.enter("weft", stored, rounding<double>)));
}

/// All the rows, as a list.
void stage_rows(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  weft::Vector<int, weft::Cuda> rows(p.gpu, p.A.rows());
  weft::iota(rows);
  judge(p.against_cusparse(
      checked<double>("weft", [&] { weft::spmv_rows(p.A, rows, p.x, p.y); }, p.y, p.expected, 0)));
}

/// weft allocates its result and its work space in each call, and cuSPARSE neither.
void stage_transpose(const HostMatrix& source, const Judge& judge) {
  Product<double> p(source);
  GpuMatrix out = weft::transpose(p.A);
  const auto contender = [&](const char* name, const GpuMatrix& result,
                             const std::function<void()>& run) {
    return Contender{name, run, [&, run] {
                       weft::set_zero(out.values());
                       run();
                       const auto back = weft::transpose(result);
                       p.enter("", back).check();
                     }};
  };
  GpuMatrix ours;
  judge({fence_gpu,
         0,
         {contender("weft", ours, [&] { ours = weft::transpose(p.A); }),
          contender("cusparse", out, cusparse_transpose(p.A, out))}});
}

/// Trilinear elements on a cube of 128^3 nodes. The bytes are the contributions and the matrix's
/// values.
void stage_assembly(const Judge& judge) {
  constexpr int side = 128, cells = side - 1, corners = 8;
  constexpr std::int64_t nodes = std::int64_t{side} * side * side,
                         count = std::int64_t{cells} * cells * cells * corners * corners;
  weft::Vector<int, Host> rows(Host{}, count, weft::uninitialized),
      columns(Host{}, count, weft::uninitialized);
  weft::for_each(Host{}, count, [&](std::int64_t k) {
    const auto element = static_cast<int>(k / corners / corners);
    const auto node = [&](std::int64_t corner) {
      return static_cast<int>(element % cells + corner % 2 +
                              side * (element / cells % cells + corner / 2 % 2 +
                                      side * (element / cells / cells + corner / 4 % 2)));
    };
    rows[k] = node(k / corners);
    columns[k] = node(k);
  });
  const weft::Cuda gpu;
  const weft::Assembler assembler(nodes, nodes, weft::copy_to(gpu, rows),
                                  weft::copy_to(gpu, columns));
  const auto contributions = random_on_gpu<double>(count, 1);
  GpuMatrix A = assembler.assemble(contributions);
  const auto run = [&] { assembler.assemble(contributions, A); };
  const auto check = [&] {
    weft::set_zero(A.values());
    run();
    require_near(weft::sum(A.values()), weft::sum(contributions), 1e-6);
  };
  judge({fence_gpu,
         8.0 * static_cast<double>(count + A.entries()),
         {{"weft", run, check}, copy_yardstick()}});
}

std::vector<Family> families_named(const std::vector<std::string>& names) {
  std::vector<Family> chosen = families();
  std::erase_if(chosen,
                [&](const Family& family) { return std::ranges::count(names, family.name) == 0; });
  return chosen;
}

const Registration add_cuda_formats([] {
  if (!weft::Cuda::available()) return;
  add(families(), {{"formats/coo", stage_coo},
                   {"formats/coo_view", stage_coo_view},
                   {"formats/hyb", stage_other<weft::Format::hyb>},
                   {"formats/rows", stage_rows},
                   {"transpose", stage_transpose}});
  add(families_named({"stencil7", "stencil27", "fem3dof", "mesh", "road", "random", "small_mesh"}),
      {{"formats/sell", stage_sell}});
  add(families_named({"stencil7", "stencil27"}), {{"formats/dia", stage_other<weft::Format::dia>},
                                                  {"formats/ell", stage_other<weft::Format::ell>}});
  add(block_families(), {{"formats/bsr", stage_bsr}});
  add_contest("cuda/assembly", "hexahedra", stage_assembly);
});

}  // namespace
}  // namespace bench
