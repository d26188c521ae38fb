// PageRank by power iteration. A step is one pass over the graph: `spmv_reduce` hands each page its
// incoming rank, and sums both the change and the rank of pages that link nowhere.
//
//   weft_example_pagerank [GRAPH.mtx]     entry (i, j) is a link from page i to page j
#include <cstdint>
#include <iostream>
#include <utility>

#include <weft/weft.hpp>

using Graph = weft::CsrMatrix<double, weft::Serial>;

constexpr double damping = 0.85;

/// Page 0 links to 1 and 2, page 1 to 2, and page 2 nowhere.
Graph small_graph() {
  const int from[] = {0, 0, 1};
  const int to[] = {1, 2, 2};
  const double ones[] = {1, 1, 1};
  return weft::csr_from_triplets(3, 3, weft::view_of(from), weft::view_of(to), weft::view_of(ones));
}

template <class Space>
struct UpdatePage {
  weft::VectorView<const double, Space> links;  // how many leave each page
  weft::VectorView<double, Space> ranks;
  weft::VectorView<double, Space> shares;  // what each of a page's links carries in the next step
  double base;

  WEFT_HOST_DEVICE weft::Tuple<double, double> operator()(std::int64_t page,
                                                          double incoming) const {
    const double rank = base + damping * incoming;
    const double change = rank - ranks[page];
    ranks[page] = rank;
    shares[page] = links[page] > 0 ? rank / links[page] : 0;
    return {change < 0 ? -change : change, links[page] > 0 ? 0 : rank};
  }
};

template <class Space>
void rank_pages(Space space, const Graph& graph) {
  const std::int64_t n = graph.rows();
  auto outgoing = weft::copy_to(space, graph);
  weft::fill(outgoing.values(), 1);
  const auto incoming = weft::tune(weft::transpose(outgoing), {.expected_products = 150});

  weft::Vector<double, Space> links(space, n), ranks(space, n), shares(space, n), next(space, n);
  weft::fill(next, 1);
  weft::spmv(outgoing, next, links);

  // With no shares yet and all the rank stranded, the first step spreads it evenly.
  int steps = 0;
  for (double change = 1, stranded = 1; change > 1e-10; ++steps) {
    const double base = (1 - damping + damping * stranded) / static_cast<double>(n);
    const auto sums = weft::spmv_reduce(incoming, shares,
                                        weft::together(weft::Sum<double>{}, weft::Sum<double>{}),
                                        UpdatePage<Space>{links, ranks, next, base});
    change = sums.template get<0>();
    stranded = sums.template get<1>();
    std::swap(shares, next);
  }
  const auto [rank, page] = weft::argmax(ranks);
  std::cout << Space::name << ": after " << steps << " steps, page " << page << " leads with "
            << rank << '\n';
}

int main(int argc, char** argv) try {
  const Graph graph = argc > 1 ? weft::read_matrix_market<double>(argv[1]) : small_graph();
  if (graph.rows() != graph.cols() || graph.rows() == 0) {
    throw weft::DimensionError("a graph's matrix must be square, with a page at least");
  }
#if WEFT_HAS_CUDA && defined(__CUDACC__)
  if (weft::Cuda::available()) return rank_pages(weft::Cuda{}, graph), 0;
#endif
  rank_pages(weft::Serial{}, graph);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
