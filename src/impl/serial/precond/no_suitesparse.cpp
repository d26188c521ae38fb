// Takes the place of suitesparse.cpp in a build without it.
#include <weft/impl/serial/precond/suitesparse.hpp>

namespace weft {

bool has_direct_solver() { return false; }

std::unique_ptr<detail::serial::Factorisation> detail::serial::analyse_cholesky(
    const CscArrays& /*A*/) {
  return nullptr;
}
std::unique_ptr<detail::serial::Factorisation> detail::serial::analyse_lu(const CscArrays& /*A*/) {
  return nullptr;
}

}  // namespace weft
