#include "signatures.hpp"

#include <algorithm>
#include <string>

#include <weft/detail/message.hpp>

#include "fault.hpp"
#include "fields.hpp"

namespace weft::detail::io {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view start, std::size_t offset, std::string_view signature) {
  return start.substr(std::min(offset, start.size())).starts_with(signature);
}

bool is_zip(std::string_view start) { return start.starts_with("PK\x03\x04"); }

/// A zip archive whose first member is a NumPy array.
bool is_npz(std::string_view start) {
  constexpr std::size_t name_length = 26;
  constexpr std::size_t name = 30;
  return is_zip(start) && start.size() > name &&
         start.substr(name, static_cast<unsigned char>(start[name_length])).ends_with(".npy");
}

/// A title, a line of counts, and a line that starts with a type such as "rua".
bool is_rutherford_boeing(std::string_view start) {
  const std::size_t counts = start.find('\n');
  const std::size_t type_at = start.find_first_not_of("0123456789 \r\n", counts);
  if (type_at == std::string_view::npos || std::ranges::count(start.substr(0, type_at), '\n') != 2)
    return false;
  const std::string type = lowercase(start.substr(type_at, 4));
  return type.size() == 4 && "rcipq"sv.find(type[0]) != std::string_view::npos &&
         "suhzr"sv.find(type[1]) != std::string_view::npos &&
         "ae"sv.find(type[2]) != std::string_view::npos && type[3] == ' ';
}

const char* other_format(std::string_view start) {
  // The class of a Mat or a Vec, as a big-endian integer of 32 or 64 bits.
  constexpr std::string_view petsc_class = "\0\0\0\0\0\x12\x7B"sv;
  if (is_npz(start)) return "a SciPy or NumPy .npz file";
  if (start.starts_with("\x93NUMPY")) return "a NumPy .npy file";
  if (start.starts_with("\x89HDF\r\n")) return "an HDF5 file";
  if (start.starts_with("MATLAB ") && has_at(start, 10, " MAT-file")) return "a MATLAB file";
  if (start.starts_with(petsc_class) || start.starts_with(petsc_class.substr(4))) {
    return "a PETSc binary file";
  }
  return is_rutherford_boeing(start) ? "a Rutherford-Boeing or Harwell-Boeing file" : nullptr;
}

/// By iconv's name. Without a byte order mark, every other byte of ASCII text is zero.
const char* wide_encoding(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "UTF-16";
  const auto has_ascii_in = [text = start.substr(0, 16)](std::size_t half) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool is_ascii = text[i] >= '\t' && text[i] <= '~';
      if (i % 2 == half ? !is_ascii : text[i] != '\0') return false;
    }
    return text.size() >= 2;
  };
  if (has_ascii_in(0)) return "UTF-16LE";
  return has_ascii_in(1) ? "UTF-16BE" : nullptr;
}

}  // namespace

std::optional<Packing> packing_of(std::string_view start) {
  // Text may happen to say "ustar" there, but has no null to end a name.
  if (has_at(start, 257, "ustar") && start.find('\0') != std::string_view::npos) {
    return Packing{"a tar archive", "tar", true};
  }
  if (is_zip(start) && !is_npz(start)) return Packing{"a zip archive", "unzip", true};
  if (start.starts_with("BZh") && has_at(start, 4, "1AY&SY")) {
    return Packing{"bzip2 data", "bunzip2", false};
  }
  if (start.starts_with("\xFD\x37zXZ")) return Packing{"xz data", "unxz", false};
  if (start.starts_with("\x28\xB5\x2F\xFD")) return Packing{"zstd data", "unzstd", false};
  // Some web servers compress a download that was compressed already.
  if (start.starts_with("\x1F\x8B")) return Packing{"nested gzip data", "gunzip", false};
  return std::nullopt;
}

void refuse_other_formats(std::string_view start) {
  if (const char* format = other_format(start)) {
    fail<Fault>("this is ", format, ", not Matrix Market; ", how_to_export);
  }
  if (const char* encoding = wide_encoding(start)) {
    fail<Fault>("this is ", encoding, " text; convert it with 'iconv -f ", encoding,
                " -t UTF-8 OLD > NEW'");
  }
}

}  // namespace weft::detail::io
