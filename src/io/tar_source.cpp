// The SuiteSparse collection packs NAME/NAME.mtx with companions such as NAME/NAME_b.mtx, in any
// order. Any other archive must hold a single .mtx file.
#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <weft/detail/message.hpp>

#include "fault.hpp"
#include "fields.hpp"
#include "source.hpp"

namespace weft::detail::io {
namespace {

constexpr std::size_t block_bytes = 512;

// Real data deflates by less than this, so a large archive may have large companions, while one
// that expands without end is soon stopped.
constexpr std::int64_t filler_per_file_byte = 32;

struct Member {
  enum class Role : std::uint8_t { other, matrix, main_matrix };

  std::string name;
  std::int64_t size;
  bool is_file;

  [[nodiscard]] Role role() const {
    const auto last_part = [](std::string_view path) { return path.substr(path.rfind('/') + 1); };
    const std::string_view file = last_part(name);
    const std::size_t before = name.size() - file.size();
    const std::string folder(last_part(std::string_view(name).substr(0, before - (before > 0))));

    if (!is_file || !lowercase(file).ends_with(".mtx") || file.starts_with("._"))
      return Role::other;
    if (file == folder + ".mtx") return Role::main_matrix;
    return file.starts_with(folder + "_") ? Role::other : Role::matrix;
  }
};

std::string up_to_null(std::string_view field) {
  return std::string(field.substr(0, field.find('\0')));
}

/// In octal, or from 8 GiB on in base 256 behind a set top bit.
std::int64_t parse_size(std::string_view field) {
  std::int64_t size = -1;
  if (field.starts_with(std::string_view("\x80\0\0\0\0", 5))) {
    size = 0;
    for (const char byte : field.substr(5)) size = size * 256 + static_cast<unsigned char>(byte);
  } else if (const std::size_t first = field.find_first_not_of(' '); first < field.size()) {
    std::from_chars(field.data() + first, field.data() + field.size(), size, 8);
  }
  if (size < 0) fail<Fault>("the tar archive is damaged: a member has no size");
  return size;
}

std::int64_t padding_after(std::int64_t size) { return -size & std::int64_t{block_bytes - 1}; }

class TarSource final : public Filter {
 public:
  TarSource(std::unique_ptr<Source> archive, std::int64_t max_filler_bytes)
      : Filter(std::move(archive)), max_filler_bytes_(max_filler_bytes) {
    std::optional<Member> found = next_matrix();
    if (!found) fail<Fault>("the archive holds no NAME/NAME.mtx; unpack it and name the file");
    matrix_ = std::move(*found);
    left_ = matrix_.size;
  }

 private:
  std::size_t produce(char* to, std::size_t size) override {
    if (left_ == 0) {
      if (!std::exchange(finished_, true)) finish();
      return 0;
    }
    const std::size_t got = input().read_some(to, std::min(size, static_cast<std::size_t>(left_)));
    if (got == 0) cut_off();
    left_ -= static_cast<std::int64_t>(got);
    return got;
  }

  /// Reads to the very end, where gzip keeps its checksum.
  void finish() {
    skip(padding_after(matrix_.size));
    while (const std::optional<Member> other = next_matrix()) {
      if (other->role() >= matrix_.role()) {
        fail<Fault>("the archive holds both ", quoted(matrix_.name), " and ", quoted(other->name),
                    "; unpack it and name one");
      }
      skip(other->size + padding_after(other->size));
    }
    while (!read_filler(buffer_.size()).empty()) continue;
  }

  std::optional<Member> next_matrix() {
    std::string long_name;
    while (true) {
      const std::string_view header = read_filler(block_bytes);
      if (header.find_first_not_of('\0') == std::string_view::npos) return std::nullopt;
      if (header.size() < block_bytes) cut_off();

      const char type = header[156];
      Member member{.name = up_to_null(header.substr(0, 100)),
                    .size = parse_size(header.substr(124, 12)),
                    .is_file = type == '0' || type == '\0'};
      if (const bool is_posix = header[262] == '\0'; is_posix && header[345] != '\0') {
        member.name = up_to_null(header.substr(345, 155)) + "/" + member.name;
      }
      if (!long_name.empty()) member.name = std::exchange(long_name, {});
      if (member.role() != Member::Role::other) return member;

      if (type == 'L') long_name = up_to_null(input().peek(block_bytes));
      skip(member.size + padding_after(member.size));
    }
  }

  void skip(std::int64_t bytes) {
    for (auto left = static_cast<std::size_t>(bytes); left > 0;) {
      const std::size_t got = read_filler(std::min(left, buffer_.size())).size();
      if (got == 0) cut_off();
      left -= got;
    }
  }

  std::string_view read_filler(std::size_t size) {
    const std::size_t got = input().read(buffer_.data(), size);
    filler_bytes_ += static_cast<std::int64_t>(got);
    if (filler_bytes_ - filler_per_file_byte * file_bytes() > max_filler_bytes_) {
      fail<LimitFault>("the archive's other members expand past ", max_filler_bytes_,
                       " bytes (max_filler_bytes); unpack it and name the file");
    }
    return {buffer_.data(), got};
  }

  [[noreturn]] static void cut_off() { fail<Fault>("the tar archive is cut off"); }

  std::int64_t max_filler_bytes_;
  std::int64_t filler_bytes_ = 0;
  Member matrix_{};
  std::int64_t left_ = 0;
  bool finished_ = false;
  std::array<char, std::size_t{1} << 16> buffer_{};
};

}  // namespace

bool is_tar(Source& source) {
  // Text may happen to say "ustar" there, but has no null to end a name.
  const std::string_view header = source.peek(block_bytes);
  return header.size() == block_bytes && header.substr(257, 5) == "ustar" &&
         header.find('\0') != std::string_view::npos;
}

std::unique_ptr<Source> untar(std::unique_ptr<Source> input, std::int64_t max_filler_bytes) {
  return std::make_unique<TarSource>(std::move(input), max_filler_bytes);
}

}  // namespace weft::detail::io
