// Public matrices, against the figures in the INDEX.tsv of the folder WEFT_MATRIX_DIR.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "support/systems.hpp"
#include "support/tuned.hpp"

namespace test {
namespace {

using Record = std::map<std::string, std::string>;

std::vector<std::string> fields_of(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream in(line);
  for (std::string field; std::getline(in, field, '\t');) fields.push_back(field);
  return fields;
}

class ReferenceMatrices : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("WEFT_MATRIX_DIR");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "WEFT_MATRIX_DIR is not set";
    std::ifstream index(std::string(folder) + "/INDEX.tsv");
    std::string line;
    std::getline(index, line);
    const auto names = fields_of(line);
    while (std::getline(index, line)) {
      const auto fields = fields_of(line);
      Record& record = records.emplace_back();
      for (std::size_t i = 0; i < fields.size(); ++i) record[names.at(i)] = fields[i];
      record["path"] = std::string(folder) + "/" + record["file"];
    }
    ASSERT_FALSE(records.empty()) << "found no INDEX.tsv in " << folder;
  }

  std::vector<Record> records;
};

/// A x, for the x that the index is made with.
template <class Matrix>
auto reference_product(const Matrix& A) {
  using T = typename Matrix::value_type;
  std::vector<T> x(A.cols());
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = 1 + static_cast<double>(j % 7) / 8;
  weft::Vector<T, typename Matrix::space_type> y(A.space(), A.rows());
  weft::spmv(A, weft::copy_to(A.space(), weft::view_of(x)), y);
  return y;
}

template <class T>
void check_product(const Record& record) {
  const auto host = weft::read_matrix_market<T>(record.at("path"));
  EXPECT_EQ(host.rows(), std::stoll(record.at("rows")));
  EXPECT_EQ(host.cols(), std::stoll(record.at("cols")));
  EXPECT_EQ(host.entries(), std::stoll(record.at("entries")));
  const auto y = reference_product(weft::copy_to(space(), host));
  EXPECT_NEAR(weft::norm2(y), std::stod(record.at("norm_Ax")),
              1e-13 * std::stod(record.at("norm_absA_x")));
  EXPECT_TRUE(same_bits(to_host(y), to_host(reference_product(host))));
  EXPECT_TRUE(
      same_bits(to_host(y), to_host(reference_product(sliced(weft::copy_to(space(), host))))));
}

template <class T>
void check_formats(const Record& record, std::map<weft::Format, int>& accepted) {
  const auto A = weft::copy_to(space(), weft::read_matrix_market<T>(record.at("path")));
  for (const weft::Format format : weft::all_formats) {
    try {
      EXPECT_NEAR(weft::norm2(reference_product(weft::DynamicMatrix(A, format))),
                  std::stod(record.at("norm_Ax")), 1e-13 * std::stod(record.at("norm_absA_x")))
          << format;
      ++accepted[format];
    } catch (const weft::LimitError& error) {
      EXPECT_THAT(error.what(), HasSubstr("max_slots"));
    }
  }
}

template <class T>
void check_solve(const Record& record) {
  const auto A = weft::copy_to(space(), weft::read_matrix_market<T>(record.at("path")));
  Vector<T> x(space(), A.cols());
  const auto result = weft::cg(A, reference_product(A), x, weft::Jacobi(A), {.rtol = 1e-8});
  const double expected = std::stod(record.at("cg_iterations"));
  EXPECT_TRUE(result.converged());
  EXPECT_LE(result.residual, 1e-8);
  EXPECT_NEAR(static_cast<double>(result.iterations), expected, 0.1 * expected);
}

template <class T>
void check_general(const Record& record) {
  const auto host = weft::read_matrix_market<T>(record.at("path"));
  const auto A = weft::copy_to(space(), host);
  const auto b = to_host(reference_product(host));
  for (const Method method : {Method::bicgstab, Method::gmres}) {
    const auto found = solved(method, space(), A, b, {}, weft::Ilu0(A));
    EXPECT_LE(found.result.residual, 1e-8) << method;
    found.expect_same_as(solved(method, weft::Serial{}, host, b, {}, weft::Ilu0(host)));
  }
  EXPECT_LE(solved(Method::bicgstab, space(), A, b, {}, weft::Jacobi(A)).result.residual, 1e-8);
}

TEST_F(ReferenceMatrices, GeneralSystemsSolve) {
  int found = 0;
  for (const Record& record : records) {
    const std::string name = std::filesystem::path(record.at("file")).stem().stem();
    if (name != "sherman3" && name != "memplus" && name != "young1c") continue;
    SCOPED_TRACE(name);
    record.at("field") == "complex" ? check_general<Z>(record) : check_general<double>(record);
    ++found;
  }
  EXPECT_EQ(found, 3);
}

TEST_F(ReferenceMatrices, ProductsHaveTheReferenceNorms) {
  for (const Record& record : records) {
    SCOPED_TRACE(record.at("file"));
    record.at("field") == "complex" ? check_product<Z>(record) : check_product<double>(record);
  }
}

TEST_F(ReferenceMatrices, EveryFormatThatAcceptsThemGivesThoseNorms) {
  std::map<weft::Format, int> accepted;
  for (const Record& record : records) {
    SCOPED_TRACE(record.at("file"));
    record.at("field") == "complex" ? check_formats<Z>(record, accepted)
                                    : check_formats<double>(record, accepted);
  }
  for (const weft::Format format : weft::all_formats)
    EXPECT_GT(accepted[format], std::ssize(records) / 2) << format;
}

TEST_F(ReferenceMatrices, CgTakesTheReferenceIterations) {
  int solved = 0;
  for (const Record& record : records) {
    if (record.at("cg_iterations").empty()) continue;
    SCOPED_TRACE(record.at("file"));
    record.at("field") == "complex" ? check_solve<Z>(record) : check_solve<double>(record);
    ++solved;
  }
  EXPECT_GT(solved, 0);
}

}  // namespace
}  // namespace test
