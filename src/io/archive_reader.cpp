#include "archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <new>
#include <utility>

#include <weft/detail/message.hpp>

#include "fault.hpp"

namespace weft::detail::io {
namespace {

// The filler that each byte of data allows. Real data compresses by less than this, so a large
// archive may have large companions, while a decompression bomb is soon stopped.
constexpr std::int64_t filler_per_byte = 32;
constexpr std::size_t header_bytes = 512;

/// libarchive converts a path to the thread's locale, and drops one that it can't convert, as in
/// the "C" locale.
int read_header_in_utf8(archive* handle, archive_entry** entry) {
  auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = uselocale(utf8);
  const int status = archive_read_next_header(handle, entry);
  uselocale(before);
  if (utf8 != nullptr) freelocale(utf8);
  return status;
}

}  // namespace

void ArchiveReader::Free::operator()(archive* handle) const noexcept { archive_read_free(handle); }

ArchiveReader::ArchiveReader(std::unique_ptr<Source> packed, const Packing& packing,
                             std::int64_t max_filler_bytes)
    : packed_(std::move(packed)),
      name_(packing.name),
      max_filler_bytes_(max_filler_bytes),
      handle_(archive_read_new()) {
  archive* const handle = handle_.get();
  if (handle == nullptr) throw std::bad_alloc();
  // Never both at once: libarchive would stop at a tar archive's end, before the stream's checksum.
  if (packing.has_members) {
    archive_read_support_format_tar(handle);
    archive_read_support_format_zip_streamable(handle);
  } else {
    archive_read_support_format_raw(handle);
    archive_read_support_filter_bzip2(handle);
    archive_read_support_filter_gzip(handle);
    archive_read_support_filter_xz(handle);
    archive_read_support_filter_zstd(handle);
  }
  const auto supply = [](archive* /*handle*/, void* self, const void** bytes) -> la_ssize_t {
    return static_cast<ArchiveReader*>(self)->feed(bytes);
  };
  if (archive_read_open(handle, this, nullptr, supply, nullptr) != ARCHIVE_OK) report();
}

std::optional<std::string> ArchiveReader::next_file() {
  while (true) {
    while (!read_filler().empty()) continue;
    archive_entry* entry = nullptr;
    const int status = read_header_in_utf8(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) break;
    // A warning is about a member's attributes, and leaves its data readable.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) report();
    is_in_member_ = true;
    count_filler(header_bytes);
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const char* const path = archive_entry_pathname(entry);
    return path != nullptr ? path : "";
  }
  // The layer below keeps its checksum at its very end.
  if (packed_fault_) report();
  while (const std::size_t got = packed_->read_some(filler_buffer_.data(), filler_buffer_.size())) {
    count_filler(got);
  }
  return std::nullopt;
}

std::size_t ArchiveReader::read(char* to, std::size_t size) {
  const std::size_t got = extract(to, size);
  read_bytes_ += static_cast<std::int64_t>(got);
  return got;
}

std::string_view ArchiveReader::read_filler() {
  const std::size_t got = extract(filler_buffer_.data(), filler_buffer_.size());
  count_filler(got);
  return {filler_buffer_.data(), got};
}

std::ptrdiff_t ArchiveReader::feed(const void** bytes) noexcept {
  try {
    *bytes = packed_buffer_.data();
    return static_cast<std::ptrdiff_t>(
        packed_->read_some(packed_buffer_.data(), packed_buffer_.size()));
  } catch (...) {
    packed_fault_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

std::size_t ArchiveReader::extract(char* to, std::size_t size) {
  if (!is_in_member_) return 0;
  const la_ssize_t got = archive_read_data(handle_.get(), to, size);
  if (got < 0) report();
  is_in_member_ = got > 0;
  return static_cast<std::size_t>(got);
}

void ArchiveReader::count_filler(std::size_t bytes) {
  filler_bytes_ += static_cast<std::int64_t>(bytes);
  if (filler_bytes_ - filler_per_byte * std::max(file_bytes(), read_bytes_) > max_filler_bytes_) {
    fail<LimitFault>("the archive's other members expand past ", max_filler_bytes_,
                     " bytes (max_filler_bytes); unpack it and name the file");
  }
}

void ArchiveReader::report() const {
  if (packed_fault_) std::rethrow_exception(packed_fault_);
  const char* const error = archive_error_string(handle_.get());
  const std::string_view cause = error != nullptr ? error : "it is cut off or damaged";
  fail<Fault>("this is ", name_, ", but can't be unpacked: ", cause.substr(0, cause.find('\n')));
}

}  // namespace weft::detail::io
