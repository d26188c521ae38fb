// The one table of options, which `Solver` and the command read.
#include <weft/solver/options.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/formats/registry.hpp>
#include <weft/impl/generic/solver/plan.hpp>
#include <weft/krylov/any_solver.hpp>
#include <weft/precond/registry.hpp>

namespace weft {
namespace {

using Words = std::vector<std::string>;

std::string joined(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

[[noreturn]] void refuse_value(std::string_view name, std::string_view text,
                               std::string_view expected) {
  detail::fail<ArgumentError>("`", name, "` is '", text, "', but must be ", expected);
}

template <class Number>
Number number_in(std::string_view name, std::string_view text) {
  Number value{};
  const auto [last, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || last != text.end() || value < 0 || !std::isfinite(value)) {
    refuse_value(name, text,
                 std::is_integral_v<Number> ? "a whole number, 0 or more" : "a number, 0 or more");
  }
  return value;
}

class OptionTable {
 public:
  OptionTable() {
    using O = SolverOptions;
    Words methods(method_names().begin(), method_names().end()), formats;
    methods.emplace_back("lsmr");
    for (const Format format : all_formats) formats.emplace_back(to_string(format));

    choice("solver", &O::solver, methods, "The method (default: one that suits A)");
    choice("precond", &O::precond, {preconditioner_names().begin(), preconditioner_names().end()},
           "The preconditioner (default: one that suits A)");
    number("rtol", &O::rtol, "The residual to reach, relative to b (default: 1e-8 in double)");
    number("atol", &O::atol, "A norm of the residual that is small enough (default: 0)");
    number("max-iters", &O::max_iterations, "The most iterations of an attempt (default: 100000)");
    number("restart", &O::restart, "The iterations in a cycle of gmres (default: 30)");
    number("block-size", &O::block_size,
           "The rows in a block of block-jacobi (default: 4), or in a node for amg");
    number("fill", &O::fill, "The levels of fill in ilu and ic (default: 1)");
    number("shift", &O::shift, "The share by which incomplete factors enlarge the diagonal");
    number("overlap", &O::overlap, "Over MPI: the layers by which subdomains overlap (default: 1)");
    yes_or_no("restricted", &O::restricted,
              "Over MPI: restricted Schwarz (default: for ilu0 and ilu under gmres and bicgstab)");
    yes_or_no("reorder", &O::reorder, "Renumber the unknowns for a narrow band (default: no)");
    choice("format", &O::format, formats, "How to store the matrix (default: tuned where it pays)");
    number("max-slots", &O::max_slots,
           "The most values that a padded format may store (default: ten for each entry, and 2^22 "
           "at least)");
    yes_or_no("direct", &O::direct,
              "Allow the direct solver, whose bits depend on the machine (default: yes)");
    number("max-direct-bytes", &O::max_direct_bytes,
           "The most host memory for its factors (default: 2 GiB)");
    number("max-memory-bytes", &O::max_memory_bytes,
           "Leave out an attempt that would take more memory than this");
  }

  [[nodiscard]] std::span<const SolverOptionText> rows() const { return rows_; }

  void set(SolverOptions& options, std::string name, std::string_view value) const {
    std::ranges::replace(name, '_', '-');
    const auto row = std::ranges::find(rows_, name, &SolverOptionText::name);
    if (row == rows_.end()) {
      Words names;
      for (const SolverOptionText& known : rows_) names.push_back(known.name);
      detail::fail<ArgumentError>("there is no option '", name, "'; the options are ",
                                  joined(names, ", "));
    }
    setters_[static_cast<std::size_t>(row - rows_.begin())](options, value);
  }

 private:
  using Setter = std::function<void(SolverOptions&, std::string_view)>;

  void add(SolverOptionText row, Setter setter) {
    rows_.push_back(std::move(row));
    setters_.push_back(std::move(setter));
  }

  void choice(const char* name, std::string SolverOptions::* member, const Words& names,
              const char* help) {
    add({name, joined(names, "|"), help}, [=](SolverOptions& options, std::string_view text) {
      if (std::ranges::find(names, text) == names.end())
        refuse_value(name, text, joined(names, " or "));
      options.*member = text;
    });
  }

  template <class Member>
  void yes_or_no(const char* name, Member SolverOptions::* member, const char* help) {
    add({name, "yes|no", help}, [=](SolverOptions& options, std::string_view text) {
      if (text != "yes" && text != "no") refuse_value(name, text, "yes or no");
      options.*member = text == "yes";
    });
  }

  template <class Member>
  void number(const char* name, Member SolverOptions::* member, const char* help) {
    using Number = std::conditional_t<std::is_same_v<Member, double>, double, std::int64_t>;
    add({name, std::is_integral_v<Number> ? "N" : "R", help},
        [=](SolverOptions& options, std::string_view text) {
          options.*member = number_in<Number>(name, text);
        });
  }

  std::vector<SolverOptionText> rows_;
  std::vector<Setter> setters_;
};

const OptionTable& option_table() {
  static const OptionTable once;
  return once;
}

}  // namespace

std::span<const SolverOptionText> solver_option_table() { return option_table().rows(); }

void set_solver_option(SolverOptions& options, std::string_view name, std::string_view value) {
  option_table().set(options, std::string(name), value);
}

SolverOptions parse_solver_options(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  SolverOptions options;
  for (auto begin = text.find_first_not_of(blanks); begin != std::string_view::npos;) {
    const auto end = text.find_first_of(blanks, begin);
    const std::string_view word = text.substr(begin, end - begin);
    const auto equals = word.find('=');
    if (equals == std::string_view::npos)
      detail::fail<ArgumentError>("the option '", word, "' must be name=value, with no spaces");
    set_solver_option(options, word.substr(0, equals), word.substr(equals + 1));
    begin = text.find_first_not_of(blanks, end);
  }
  return options;
}

void detail::check_options(const SolverOptions& options) {
  SolverOptions unused;
  if (!options.solver.empty()) set_solver_option(unused, "solver", options.solver);
  if (!options.precond.empty()) set_solver_option(unused, "precond", options.precond);
  if (!options.format.empty()) set_solver_option(unused, "format", options.format);
  if (options.restart < 1) refuse_value("restart", message(options.restart), "1 or more");
  const char* op = "Solver";
  check_options(op, iteration_options(options));
  check_not_negative(op, "shift", options.shift);
  if (options.overlap < 0 || options.overlap > 1000)
    refuse_value("overlap", message(options.overlap), "from 0 to 1000");
  check_at_least(op, "max_direct_bytes", options.max_direct_bytes, 0);
}

void detail::require_same_options(const distributed::Ranges& ranks, const SolverOptions& options,
                                  std::int64_t modes) {
  const auto real = [](auto value) { return static_cast<double>(value); };
  const auto number = [&](std::span<const std::string_view> names, const std::string& name) {
    return real(std::ranges::find(names, name) - names.begin());
  };
  require_same(
      communicator_of(ranks), "Solver",
      {{"the number of the solver", number(method_names(), options.solver)},
       {"the number of the preconditioner", number(preconditioner_names(), options.precond)},
       {"the number of vectors in the near null space", real(modes)},
       {"rtol", options.rtol},
       {"max_iterations", real(options.max_iterations)},
       {"restart", real(options.restart)},
       {"block_size", real(options.block_size.value_or(0))},
       {"fill", real(options.fill.value_or(-1))},
       {"shift", options.shift},
       {"max_memory_bytes", real(options.max_memory_bytes.value_or(-1))}});
}

}  // namespace weft
