// Where a kernel's report of bad input comes out. tests/suite has the messages.

#include "support/streams.hpp"

namespace test {
namespace {

struct DeferredError : testing::Test {
  DeferredError() {
    weft::gather(x, indices, out);  // loading a kernel may wait
    weft::fill(indices.view().slice(1, 1), 7);
    on.fence();
  }

  weft::Stream stream, other;
  weft::Cuda on = stream.space();
  Vector<> x{on, 5}, out{on, 2};
  Vector<int> indices{on, 2};
};

TEST_F(DeferredError, AddsNoWaitAndComesOnceFromItsOwnStream) {
  Gate gate(on);
  weft::gather(x, indices, out);
  EXPECT_TRUE(gate.still_closed());
  gate.open();
  weft::check_cuda(cudaStreamSynchronize(on.stream()));
  EXPECT_NO_THROW(other.space().fence());
  EXPECT_ERROR(weft::sum(out), ArgumentError, "gather: indices[1] is 7, but there are 5");
  EXPECT_EQ(weft::sum(out), 0);
}

TEST_F(DeferredError, OfEachStreamIsKept) {
  Vector<> target(other.space(), 3);
  weft::gather(x, indices, out);
  weft::scatter(x.view().slice(0, 2), indices, target);
  EXPECT_ERROR(other.space().fence(), ArgumentError, "scatter: indices[1] is 7, but there are 3");
  EXPECT_ERROR(on.fence(), ArgumentError, "gather: indices[1] is 7");
}

TEST_F(DeferredError, ComesFromEachLaunchOfAGraphOnAnyStream) {
  const Graph graph(on, [&] { weft::gather(x, indices, out); });
  EXPECT_EQ(graph.nodes, 1);
  for (const weft::Cuda where : {on, other.space()}) {
    graph.launch(where);
    EXPECT_ERROR(where.fence(), ArgumentError, "gather: indices[1] is 7");
  }
  weft::set_zero(indices);
  graph.launch(on);
  EXPECT_NO_THROW(on.fence());
}

TEST_F(DeferredError, LetsAPlanBeCapturedAndRefuseAnotherPattern) {
  weft::iota(indices);
  const weft::Assembler assembler(2, 2, indices, indices);
  auto A = assembler.assemble(out);
  const Graph graph(on, [&] { assembler.assemble(out, A); });
  weft::fill(out, 4);
  graph.launch(on);
  EXPECT_THAT(to_host(A.values()), Each(4));
  weft::check_cuda(cudaMemsetAsync(const_cast<int*>(A.columns().data()), 0, 8, on.stream()));
  graph.launch(on);
  EXPECT_ERROR(on.fence(), StructureError, "Assembler: the offsets or columns of A differ");
}

}  // namespace
}  // namespace test
