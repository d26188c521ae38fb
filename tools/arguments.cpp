// The command line. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <type_traits>
#include <vector>

#include <weft/config.hpp>
#include <weft/error.hpp>
#include <weft/formats/options.hpp>

#include "command.hpp"
#include "problems.hpp"

namespace command {
namespace {

using Names = std::vector<std::string>;

std::string joined(const Names& names, const std::string& separator) {
  std::string text;
  for (const std::string& name : names) text.append(text.empty() ? "" : separator).append(name);
  return text;
}

/// Declares the options of one subcommand, which fill in the request.
class Subcommand {
 public:
  Subcommand(CLI::App& app, Request& request, Report (*run)(const Request&), const char* name,
             const char* help)
      : app_(*app.add_subcommand(name, help)), request_(request) {
    app_.callback([&request, run, name] {
      request.run = run;
      request.subcommand = name;
    });
    app_.add_flag("--json", request.json, "Print the report as JSON");
  }

  Subcommand& matrix() {
    argument("MATRIX", request_.matrix,
             std::string("A Matrix Market file, - for standard input, or ") + problems::spellings);
    weft::ReadOptions& limits = request_.limits;
    app_.option_defaults()->group("Limits");
    number("--max-memory-bytes", limits.max_memory_bytes,
           "The most host memory for all arrays together");
    number("--max-line-bytes", limits.max_line_bytes, "The longest line in a file");
    number("--max-filler-bytes", limits.max_filler_bytes, "The most comments and blank space");
    app_.option_defaults()->group("Options");
    return *this;
  }

  Subcommand& space(const char* help) {
    return choice("--space", request_.space, {"serial", "openmp", "cuda"}, help);
  }

  Subcommand& computation() {
    Names formats;
    for (const weft::Format format : weft::all_formats) formats.emplace_back(to_string(format));
    number("--max-slots", request_.max_slots,
           "The most values that a padded format may store (default: ten for each entry, and 2^22 "
           "at least)");
    return space("Where to compute (default: the fastest that is present)")
        .choice("--format", request_.format, formats, "How to store the matrix (default: csr)");
  }

  /// The library's table, but for those that the command has already.
  Subcommand& solver_options() {
    for (const weft::SolverOptionText& row : weft::solver_option_table()) {
      if (app_.get_option_no_throw("--" + row.name) != nullptr) continue;
      option("--" + row.name, row.values, row.help,
             [&row, &options = request_.solve](const std::string& text) {
               weft::set_solver_option(options, row.name, text);
             });
    }
    return *this;
  }

  Subcommand& file(const std::string& name, std::string& value, const std::string& help) {
    option(name, "FILE", help, [name, &value](const std::string& text) {
      if (text.empty()) throw weft::ArgumentError(name + " is empty, but must name a file");
      value = text;
    });
    return *this;
  }

  Subcommand& argument(const std::string& name, std::string& value, const std::string& help) {
    file(name, value, help);
    app_.get_option(name)->type_name("")->required();
    return *this;
  }

  Subcommand& choice(const std::string& name, std::string& value, const Names& names,
                     const std::string& help) {
    option(name, joined(names, "|"), value.empty() ? help : with_default(help, value),
           [name, names, &value](const std::string& text) {
             if (std::ranges::find(names, text) == names.end()) {
               refuse(name, text, joined(names, " or "));
             }
             value = text;
           });
    return *this;
  }

  template <class Number>
  Subcommand& number(const std::string& name, Number& value, const std::string& help) {
    option(name, std::is_integral_v<Number> ? "N" : "R", with_default(help, to_text(value)),
           [name, &value](const std::string& text) { value = parsed<Number>(name, text); });
    return *this;
  }

  template <class Number>
  Subcommand& number(const std::string& name, std::optional<Number>& value,
                     const std::string& help) {
    option(name, std::is_integral_v<Number> ? "N" : "R", help,
           [name, &value](const std::string& text) { value = parsed<Number>(name, text); });
    return *this;
  }

  Subcommand& flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
    return *this;
  }

 private:
  /// Stricter than CLI11, which takes "" for 0 and "010" for 8.
  template <class Number>
  static Number parsed(const std::string& name, const std::string& text) {
    Number value{};
    const char* const end = text.data() + text.size();
    const auto [last, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || last != end || value < 0 || !std::isfinite(value)) {
      refuse(name, text,
             std::is_integral_v<Number> ? "a whole number, 0 or more" : "a number, 0 or more");
    }
    return value;
  }

  void option(const std::string& name, const std::string& type, const std::string& help,
              const std::function<void(const std::string&)>& set) {
    app_.add_option_function<std::string>(name, set, help)->type_name(type);
  }

  static std::string with_default(const std::string& help, const std::string& value) {
    return help + " (default: " + value + ")";
  }

  [[noreturn]] static void refuse(const std::string& name, const std::string& text,
                                  const std::string& expected) {
    throw weft::ArgumentError(name + " is '" + text + "', but must be " + expected);
  }

  CLI::App& app_;
  Request& request_;
};

void declare_solve(CLI::App& app, Request& request, const Program& program) {
  Subcommand(app, request, program.solve, "solve", "Solve A x = b")
      .matrix()
      .file("--rhs", request.rhs, "The vector b, or one in each column (default: A times ones)")
      .file("--x0", request.x, "The first guess (default: zeros)")
      .solver_options()
      .file("--coordinates", request.coordinates,
            "For amg on elasticity: each node's 2 or 3 coordinates")
      .file("--null-space", request.null_space, "A singular A's null vectors, or the word constant")
      .file("--history", request.history, "Write the residuals here, as .csv or as an .svg plot")
      .space("Where to compute (default: the fastest that is present)")
      .file("-o,--output", request.output, "Write x here, or with - to standard output");
}

void declare_all(CLI::App& app, Request& request, const Program& program) {
  Subcommand(app, request, program.info, "info", "Describe a matrix")
      .matrix()
      .file("--spy", request.output, "Draw its pattern here, as SVG");

  Subcommand(app, request, program.spmv, "spmv", "Compute y = A x")
      .matrix()
      .file("--x", request.x, "The vector x (default: ones)")
      .choice("--op", request.op, {"none", "transpose", "adjoint"}, "What to do to A first")
      .computation()
      .file("-o,--output", request.output, "Write y here, or with - to standard output");

  declare_solve(app, request, program);

  Subcommand(app, request, program.eigs, "eigs",
             "Find the smallest eigenvalues of a symmetric matrix")
      .matrix()
      .number("-k", request.pairs, "How many (default: 6, or all of fewer)")
      .flag("--largest", request.largest, "Find the largest instead")
      .file("--mass", request.mass, "The B of A x = value B x (default: the identity)")
      .file("--coordinates", request.coordinates, "For elasticity: each node's 2 or 3 coordinates")
      .number("--rtol", request.eigen_rtol,
              "The residual to reach, relative to its eigenvalue (default: 1e-6)")
      .number("--max-iters", request.eigen_iterations, "The most iterations")
      .space("Where to compute (default: the fastest that is present)")
      .file("-o,--output", request.output,
            "Write the eigenvectors here, or with - to standard output");

  Subcommand(app, request, program.bench, "bench", "Time y = A x, beside cuSPARSE on a GPU")
      .matrix()
      .space("The one space to time (default: all that are present)");

  Subcommand(app, request, program.convert, "convert", "Rewrite a matrix as clean Matrix Market")
      .matrix()
      .argument("OUT", request.output,
                "The file to write, as gzip if it ends in .gz, or - for standard output")
      .choice("--reorder", request.reorder, {"rcm"},
              "Renumber the rows and columns for a narrow band")
      .file("--permutation", request.permutation,
            "Write each new row's old number here, counted from 1 (default: OUT.perm)");

  Subcommand(app, request, program.devices, "devices", "List the spaces and GPUs");
}

/// Checks `--permutation` against `--reorder`, and gives it its default.
void settle_permutation(Request& request) {
  if (request.reorder.empty() && !request.permutation.empty())
    throw weft::ArgumentError("--permutation needs --reorder");
  if (request.reorder.empty() || !request.permutation.empty()) return;
  if (request.output == "-" || request.output.starts_with("/dev/"))
    throw weft::ArgumentError(
        "OUT is no file to put the permutation beside; add --permutation FILE");
  request.permutation = request.output + ".perm";
}

}  // namespace

std::optional<Request> parse_arguments(const Program& program, int argc, const char* const* argv) {
  CLI::App app("Sparse algebra with the same bits on Serial, OpenMP and CUDA.", program.name);
  app.set_version_flag("--version", "weft " WEFT_VERSION_STRING);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  Request request;
  program.info != nullptr ? declare_all(app, request, program)
                          : declare_solve(app, request, program);
  app.footer("Try: " + program.name + " solve poisson3d:64");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& done) {
    app.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const bool has_extras = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    const std::string cause =
        has_extras ? "not understood: " + joined(app.remaining(true), " ") : error.what();
    throw weft::ArgumentError(cause + "; see '" + program.name + " " +
                              (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help'");
  }
  if (request.run == nullptr) {
    throw weft::ArgumentError("name a subcommand, as in '" + program.name +
                              " solve poisson3d:64'; see '" + program.name + " --help'");
  }
  settle_permutation(request);
  return request;
}

}  // namespace command
