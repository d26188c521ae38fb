// Which member of an archive is the matrix. The SuiteSparse collection packs NAME/NAME.mtx with
// companions such as NAME/NAME_b.mtx, in any order. Any other archive must hold a single .mtx file,
// or else a single file.
#include "archive.hpp"

#include <fcntl.h>

#include <cstdio>
#include <optional>
#include <string>
#include <utility>

#include <weft/detail/message.hpp>

#include "archive_reader.hpp"
#include "fault.hpp"
#include "fields.hpp"

namespace weft::detail::io {
namespace {

/// From the least to the most likely to be the matrix.
enum class Role : std::uint8_t {
  other,
  companion,          ///< NAME/NAME_*.mtx
  rutherford_boeing,  ///< NAME/NAME.rb, whose companions must not pass for the matrix
  matrix,             ///< any other .mtx
  main_matrix,        ///< NAME/NAME.mtx
};

struct Member {
  std::string path;
  Role role;
};

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Role role_of(std::string_view path) {
  const std::string_view file = last_part(path);
  const std::size_t before = path.size() - file.size();
  const std::string folder(last_part(path.substr(0, before > 0 ? before - 1 : 0)));
  if (file == folder + ".mtx") return Role::main_matrix;
  if (file == folder + ".rb") return Role::rutherford_boeing;
  if (!lowercase(file).ends_with(".mtx")) return Role::other;
  return !folder.empty() && file.starts_with(folder + "_") ? Role::companion : Role::matrix;
}

/// It passes over hidden files, such as those that macOS adds.
std::optional<Member> next_member(ArchiveReader& archive) {
  while (const std::optional<std::string> path = archive.next_file()) {
    if (!last_part(*path).starts_with('.')) return Member{*path, role_of(*path)};
  }
  return std::nullopt;
}

/// Whether `other` makes the choice of `chosen` ambiguous.
bool rivals(const Member& other, const Member& chosen) {
  return other.role >= chosen.role ||
         (other.role == Role::companion && chosen.role == Role::matrix);
}

[[noreturn]] void refuse_both(const Member& first, const Member& second) {
  fail<Fault>("the archive holds both ", quoted(first.path), " and ", quoted(second.path),
              "; unpack it and name one");
}

/// Reads the archive's current member. At its end, it checks that no later one could be the matrix.
class MemberSource final : public Source {
 public:
  MemberSource(std::unique_ptr<ArchiveReader> archive, Member member)
      : archive_(std::move(archive)), member_(std::move(member)) {}

  [[nodiscard]] std::int64_t file_bytes() const override { return archive_->file_bytes(); }

 private:
  std::size_t produce(char* to, std::size_t size) override {
    if (has_ended_) return 0;
    if (const std::size_t got = archive_->read(to, size)) return got;
    has_ended_ = true;
    while (const std::optional<Member> other = next_member(*archive_)) {
      if (rivals(*other, member_)) refuse_both(member_, *other);
    }
    return 0;
  }

  std::unique_ptr<ArchiveReader> archive_;
  Member member_;
  bool has_ended_ = false;
};

/// A copy of the current member in a nameless file, or null if there is no room for one.
std::unique_ptr<Source> set_aside(ArchiveReader& archive) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> copy(std::tmpfile());
  if (copy == nullptr) return nullptr;
  for (std::string_view part; !(part = archive.read_filler()).empty();) {
    if (std::fwrite(part.data(), 1, part.size(), copy.get()) != part.size()) return nullptr;
  }
  if (std::fflush(copy.get()) != 0 || std::fseek(copy.get(), 0, SEEK_SET) != 0) return nullptr;
  return open_file(fcntl(fileno(copy.get()), F_DUPFD_CLOEXEC, 0));
}

/// A member that is named as a matrix is read as it comes. Any other is the matrix only if no
/// better one follows, and since a pipe can't go back, it is set aside until that is known.
std::unique_ptr<Source> find_matrix(std::unique_ptr<ArchiveReader> archive) {
  std::optional<Member> best;
  std::optional<Member> rival;
  std::unique_ptr<Source> copy;
  while (std::optional<Member> member = next_member(*archive)) {
    if (member->role >= Role::matrix) {
      if (best && rivals(*best, *member)) refuse_both(*best, *member);
      return std::make_unique<MemberSource>(std::move(archive), std::move(*member));
    }
    if (!best || member->role > best->role) {
      best = std::move(member);
      rival.reset();
      copy = set_aside(*archive);
    } else if (rivals(*member, *best)) {
      rival = std::move(member);
    }
  }
  if (!best || (rival && best->role == Role::other)) {
    fail<Fault>("the archive holds no .mtx file; unpack it and name the file");
  }
  if (rival) refuse_both(*best, *rival);
  if (copy == nullptr) {
    fail<Fault>("can't copy ", quoted(best->path), " to a temporary file; unpack the archive");
  }
  return copy;
}

}  // namespace

std::unique_ptr<Source> unpack(std::unique_ptr<Source> packed, const Packing& packing,
                               std::int64_t max_filler_bytes) {
  auto archive = std::make_unique<ArchiveReader>(std::move(packed), packing, max_filler_bytes);
  if (packing.has_members) return find_matrix(std::move(archive));
  Member whole{archive->next_file().value_or(""), Role::matrix};
  return std::make_unique<MemberSource>(std::move(archive), std::move(whole));
}

}  // namespace weft::detail::io
