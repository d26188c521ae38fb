// `weft spmv`: one product, on the space and in the format that the request names.
#include "command.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "spaces.hpp"

namespace command {

Report spmv(const Request& request) {
  const AnySpace chosen = choose_space(request.space);
  const std::string format = request.format.empty() ? "csr" : request.format;
  if (request.max_slots && (format == "csr" || format == "coo" || format == "tuned"))
    throw weft::ArgumentError("--max-slots would do nothing; it needs a --format that pads");
  Inputs inputs(request);
  const AnyMatrix matrix = inputs.load_matrix(3);
  Report report = describe(request, matrix);

  const auto multiply = [&]<class Space, class Matrix>(Space space, const Matrix& host) {
    using T = typename Matrix::value_type;
    const auto A = place(space, host);
    const auto product = [&](const auto& B) {
      const auto x = inputs.x.load(space, B.cols(), T{1});
      weft::Vector<T, Space> y(space, B.rows(), weft::uninitialized);
      if (format == "csr") {
        weft::spmv(B, x, y);
      } else {
        weft::spmv(weft::DynamicMatrix(B, format, {.max_slots = request.max_slots}), x, y);
      }
      return y;
    };
    const auto y = request.op == "none"
                       ? product(A)
                       : product(request.op == "adjoint" ? weft::adjoint(A) : weft::transpose(A));
    save(request.output, y);

    report.add("space", Space::name);
    report.add("format", format);
    report.add("op", request.op);
    report.add("norm", without_nan_sign(weft::norm2(y)));
  };
  std::visit(multiply, chosen, matrix);
  return report;
}

}  // namespace command
