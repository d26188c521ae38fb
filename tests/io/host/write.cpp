#include <fcntl.h>
#include <sys/resource.h>

#include <array>
#include <clocale>
#include <csignal>
#include <locale>

#include "support/files.hpp"
#include "support/matrices.hpp"

namespace test {
namespace {

namespace fs = std::filesystem;
using MatrixMarketWrite = InFolder;

template <class T>
std::vector<T> awkward_values() {
  using Limits = std::numeric_limits<weft::RealOf<T>>;
  std::vector<T> values = random_values<T>(5000, 3);
  for (const auto value : {Limits::max(), Limits::min(), Limits::denorm_min(), Limits::infinity(),
                           Limits::quiet_NaN(), weft::RealOf<T>{0}}) {
    values.push_back(T{value});
    values.push_back(-T{value});
  }
  return values;
}

template <class T>
class MatrixMarketRoundTrip : public InFolder {
 protected:
  template <class Index, class Offset>
  void check_matrix(const fs::path& name) const {
    const std::vector<T> values = awkward_values<T>();
    std::vector<Index> rows;
    std::vector<Index> columns;
    for (Index k = 0; k < std::ssize(values); ++k) {
      rows.push_back(k % 7 * 2);
      columns.push_back(k);
    }
    const auto A = weft::csr_from_triplets<Index, Offset>(
        20, 6000, weft::view_of(rows), weft::view_of(columns), weft::view_of(values));
    weft::write_matrix_market(name, A);
    const auto B = weft::read_matrix_market<T, Index, Offset>(name);
    EXPECT_EQ(B.cols(), A.cols());
    EXPECT_EQ(to_host(B.offsets()), to_host(A.offsets()));
    EXPECT_EQ(to_host(B.columns()), to_host(A.columns()));
    EXPECT_TRUE(same_bits(to_host(B.values()), to_host(A.values())));
  }
};
TYPED_TEST_SUITE(MatrixMarketRoundTrip, ValueTypes);

TYPED_TEST(MatrixMarketRoundTrip, AMatrixKeepsEveryBit) {
  this->template check_matrix<std::int32_t, std::int32_t>(this->path);
  this->template check_matrix<std::int32_t, std::int64_t>(this->folder / "a.mtx.gz");
  this->template check_matrix<std::int64_t, std::int64_t>(this->path);
  EXPECT_THAT(contents(this->folder / "a.mtx.gz"), testing::StartsWith("\x1F\x8B"));
}

TYPED_TEST(MatrixMarketRoundTrip, AVectorKeepsEveryBit) {
  const std::vector<TypeParam> values = awkward_values<TypeParam>();
  weft::write_matrix_market(this->path, weft::view_of(values));
  EXPECT_TRUE(same_bits(to_host(weft::read_matrix_market_vector<TypeParam>(this->path)), values));
}

TEST_F(MatrixMarketWrite, AStridedView) {
  const auto x = vector_of({1, 99, 0.1, 99});
  weft::write_matrix_market(path, x.view().slice(0, 2, 2));
  EXPECT_EQ(contents(path), "%%MatrixMarket matrix array real general\n2 1\n1\n0.1\n");
}

TEST_F(MatrixMarketWrite, AnyKindOfMatrix) {
  const auto A = weft::tune(csr_from_dense({{1, 2, 0}, {0, 0, 3}}));
  weft::write_matrix_market(path, weft::transpose(A));
  const auto read = weft::read_matrix_market<double>(path);
  EXPECT_THAT(to_host(read.columns()), ElementsAre(0, 0, 1));
  EXPECT_THAT(to_host(read.values()), ElementsAre(1, 2, 3));
}

TEST_F(MatrixMarketWrite, AViewIsValidatedAndMayHaveNullArrays) {
  using View = weft::CsrView<const double, weft::Serial>;
  weft::write_matrix_market(path, View({}, 3, 2, 0, nullptr, nullptr, nullptr));
  EXPECT_EQ(contents(path), "%%MatrixMarket matrix coordinate real general\n3 2 0\n");

  const std::array offsets{0, 1};
  const int column = 5;
  const double value = 1;
  EXPECT_THROW(weft::write_matrix_market(path, View({}, 1, 2, 1, offsets.data(), &column, &value)),
               weft::StructureError);
}

struct GermanPunctuation : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

TEST_F(MatrixMarketWrite, TheLocaleChangesNothing) {
  const std::string text =
      "%%MatrixMarket matrix coordinate real general\n2000 1 1\n2000 1 1234.5\n";
  const std::locale before = std::locale::global({std::locale(), new GermanPunctuation});
  std::setlocale(LC_ALL, "de_DE.UTF-8");  // for C's functions too, where it is installed
  weft::write_matrix_market(folder / "b.mtx", weft::read_matrix_market(file(text)));
  std::locale::global(before);
  EXPECT_EQ(contents(folder / "b.mtx"), text);
}

TEST_F(MatrixMarketWrite, AFailedWriteLeavesTheOldFileAndNoOther) {
  const Vector<> x = on_space(random_values(1000, 4));
  const fs::path old = file("precious");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = message_of<weft::FileError>([&] { weft::write_matrix_market(old, x); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(error, HasSubstr("a.mtx: can't write it: File too large"));
  EXPECT_EQ(contents(old), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  EXPECT_ERROR(weft::write_matrix_market(folder / "no" / "x.mtx", x), FileError, "No such file");
  EXPECT_ERROR(weft::write_matrix_market(folder, x), FileError, "Is a directory");
}

TEST_F(MatrixMarketWrite, LinksAndPermissionsSurvive) {
  constexpr fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file("old"), secret);
  fs::create_symlink("a.mtx", folder / "link");
  weft::write_matrix_market(folder / "link", vector_of({5}));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(path).permissions(), secret);
  EXPECT_THAT(contents(path), testing::EndsWith("\n5\n"));
}

TEST_F(MatrixMarketWrite, ADescriptorIsWrittenWhereItStands) {
  const int log = open(file("log\n").c_str(), O_WRONLY | O_APPEND);
  weft::write_matrix_market(weft::detail::message("/dev/fd/", log), vector_of({5}));
  close(log);
  EXPECT_EQ(contents(path), "log\n%%MatrixMarket matrix array real general\n1 1\n5\n");
}

}  // namespace
}  // namespace test
