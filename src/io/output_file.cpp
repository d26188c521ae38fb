#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <utility>

#include <weft/detail/message.hpp>
#include <weft/error.hpp>

#include "fault.hpp"

namespace weft::detail::io {
namespace {

namespace fs = std::filesystem;

/// The descriptor that a path such as /dev/fd/1 stands for, or -1.
int descriptor_named_by(const fs::path& path) {
  int descriptor = -1;
  std::error_code ignored;
  if (fs::equivalent(path.parent_path(), "/dev/fd", ignored)) {
    const std::string number = path.filename();
    std::from_chars(number.data(), number.data() + number.size(), descriptor);
  }
  return descriptor;
}

/// A copy of a descriptor that is open for writing, or -1 and `errno`.
int duplicate_for_writing(int descriptor) {
  if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  errno = EBADF;
  return -1;
}

/// Whether a new file may be renamed over this one. If not, `errno` says why.
bool may_replace(const fs::path& path, const struct stat& file) {
  if (access(path.c_str(), W_OK) != 0) return false;
#ifdef STATX_ATTR_MOUNT_ROOT
  if (struct statx more{}; statx(AT_FDCWD, path.c_str(), 0, 0, &more) == 0 &&
                           (more.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
    errno = EBUSY;
    return false;
  }
#endif
  // In a sticky folder such as /tmp, only an owner may.
  struct stat folder{};
  if (stat((path.parent_path() / ".").c_str(), &folder) != 0) return false;
  const uid_t user = geteuid();
  errno = EPERM;
  return (folder.st_mode & S_ISVTX) == 0 || user == 0 || user == file.st_uid ||
         user == folder.st_uid;
}

}  // namespace

std::string follow_links(const std::string& path) {
  constexpr int max_links = 40;
  fs::path target = path;
  for (int links = 0; links < max_links && descriptor_named_by(target) < 0; ++links) {
    std::error_code is_no_link;
    const fs::path next = fs::read_symlink(target, is_no_link);
    if (is_no_link) break;
    target = target.parent_path() / next;
  }
  return target;
}

void OutputFile::EndDeflate::operator()(z_stream_s* stream) const noexcept {
  deflateEnd(stream);
  delete stream;
}

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "standard output" : path), target_(follow_links(path)) {
  if (path.ends_with(".gz")) {
    // Digits compress little better at the higher levels, which take several times as long.
    constexpr int level = 3;
    constexpr int gzip_wrapper = 16;
    gzip_.reset(new z_stream{});
    if (deflateInit2(gzip_.get(), level, Z_DEFLATED, MAX_WBITS + gzip_wrapper, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      detail::fail<OutOfMemoryError>(name_, ": out of host memory");
    }
  }

  struct stat old{};
  if (const int held = path == "-" ? STDOUT_FILENO : descriptor_named_by(target_); held >= 0) {
    descriptor_ = duplicate_for_writing(held);
  } else if (stat(target_.c_str(), &old) != 0) {
    if (errno == ENOENT && !target_.empty()) open_temporary();
  } else if (!S_ISREG(old.st_mode)) {
    descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (may_replace(target_, old)) {
    open_temporary();
    // Some file systems have no permissions to keep, which is no reason to fail.
    if (descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::check(const std::string& path) {
  // Opening a named pipe would wait for its reader, and closing it would then end that one's input.
  std::error_code is_absent;
  const bool is_named_pipe =
      fs::is_fifo(path, is_absent) && descriptor_named_by(follow_links(path)) < 0;
  if (is_named_pipe && access(path.c_str(), W_OK) == 0) return;
  const OutputFile abandoned(path);
}

/// Beside the target, since a rename can't leave its file system.
void OutputFile::open_temporary() {
  static std::atomic<unsigned> serial = 0;
  do {
    temporary_ = fs::path(target_).parent_path() / message(".weft-", getpid(), "-", serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
}

void OutputFile::write(std::string_view text) {
  if (gzip_ != nullptr) {
    constexpr std::size_t most = std::size_t{1} << 30;  // zlib counts its input in 32 bits
    for (std::size_t at = 0; at < text.size(); at += most)
      compress(text.substr(at, most), Z_NO_FLUSH);
  } else {
    write_bytes(text);
  }
}

void OutputFile::commit() {
  if (gzip_ != nullptr) compress({}, Z_FINISH);
  const bool replaces = !temporary_.empty();
  if (replaces && fsync(descriptor_) != 0 && errno != EINVAL) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (replaces && rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::compress(std::string_view text, int flush) {
  std::array<char, std::size_t{1} << 15> packed{};
  gzip_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
  gzip_->avail_in = static_cast<uInt>(text.size());
  do {
    gzip_->next_out = reinterpret_cast<Bytef*>(packed.data());
    gzip_->avail_out = packed.size();
    deflate(gzip_.get(), flush);  // can't fail on a stream that has been initialised
    write_bytes({packed.data(), packed.size() - gzip_->avail_out});
  } while (gzip_->avail_out == 0);
}

void OutputFile::write_bytes(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::fail() const { throw FileError(name_, 0, "can't write it: " + system_cause()); }

}  // namespace weft::detail::io
