#include "support/run.hpp"

#ifdef __SANITIZE_ADDRESS__
// Some tests ask for more memory than there is, which ASan would take for a fault.
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }
#endif

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
#ifdef WEFT_TEST_KOKKOS
  const Kokkos::ScopeGuard kokkos(argc, argv);
#endif
  return test::run_all_tests();
}
