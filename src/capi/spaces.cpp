// The C interface's errors, spaces and memory.
#include <cstddef>
#include <exception>
#include <new>
#include <string>

#include <weft/dense/copy.hpp>

#include "handles.hpp"

namespace weft::capi {
namespace {

thread_local std::string last_error;

template <class Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

weft_status status_of(const std::exception& error) {
  if (is<ArgumentError>(error)) return WEFT_ERROR_ARGUMENT;
  if (is<DimensionError>(error)) return WEFT_ERROR_DIMENSION;
  if (is<StructureError>(error)) return WEFT_ERROR_STRUCTURE;
  if (is<LimitError>(error)) return WEFT_ERROR_LIMIT;
  if (is<OutOfMemoryError>(error) || is<std::bad_alloc>(error)) return WEFT_ERROR_MEMORY;
  if (is<PivotError>(error)) return WEFT_ERROR_PIVOT;
  if (is<NoDeviceError>(error)) return WEFT_ERROR_NO_DEVICE;
  return is<CudaError>(error) ? WEFT_ERROR_CUDA : WEFT_ERROR_OTHER;
}

[[maybe_unused, noreturn]] void refuse_cuda() {
  throw NoDeviceError("this weft was built without CUDA", 0);
}

weft_space space_named(std::string_view name) {
  constexpr std::string_view names[] = {"serial", "openmp", "cuda"};
  detail::index_of_name("weft_space_create", names, name);
  if (name == "serial") return {Serial{}};
  if (name == "cuda") {
#if WEFT_HAS_CUDA
    return {Cuda{}};
#else
    refuse_cuda();
#endif
  }
  if (WEFT_HAS_OPENMP == 0) throw ArgumentError("this weft was built without OpenMP");
  return {};
}

template <class Space, class Byte>
VectorView<Byte, Space> bytes_at(Space space, Byte* data, std::int64_t bytes) {
  return {space, data, bytes};
}

}  // namespace

weft_status report(weft_status status, std::string_view text) noexcept {
  try {
    last_error = text;
  } catch (const std::bad_alloc&) {
    last_error.clear();
  }
  return status;
}

weft_status report_exception() noexcept {
  try {
    throw;
  } catch (const std::exception& error) {
    return report(status_of(error), error.what());
  } catch (...) {
    return report(WEFT_ERROR_OTHER, "a callback has thrown an exception");
  }
}

}  // namespace weft::capi

using namespace weft::capi;

const char* weft_last_error() { return last_error.c_str(); }
weft_status weft_set_error(weft_status status, const char* text) {
  return report(status, text != nullptr ? text : "");
}
const char* weft_version() { return WEFT_VERSION_STRING; }

weft_status weft_space_create(const char* name, weft_space** space) {
  return create(space,
                [&] { return std::make_unique<weft_space>(space_named(&given(name, "name"))); });
}

weft_status weft_space_create_cuda([[maybe_unused]] int device, [[maybe_unused]] void* stream,
                                   weft_space** space) {
  return create(space, [&]() -> std::unique_ptr<weft_space> {
#if WEFT_HAS_CUDA
    return std::make_unique<weft_space>(
        weft_space{weft::Cuda(weft::Device{device}, static_cast<CUstream_st*>(stream))});
#else
    refuse_cuda();
#endif
  });
}

weft_status weft_space_fence(const weft_space* space) {
  return guarded([&] { on_space(space, [](auto on) { on.fence(); }); });
}

void weft_space_destroy(weft_space* space) { delete space; }

weft_status weft_allocate(const weft_space* space, std::int64_t bytes, void** data) {
  return guarded([&] {
    given(data, "data") = nullptr;
    const std::size_t size = weft::detail::checked_bytes("weft_allocate", bytes, 1);
    if (size == 0) return;
    *data = on_space(space, [&]<class Space>(Space on) {
      return weft::detail::Memory<Space>::allocate(on, size);
    });
  });
}

weft_status weft_copy_from_host(const weft_space* space, std::int64_t bytes, const void* host,
                                void* data) {
  return guarded([&] {
    on_space(space, [&](auto on) {
      weft::copy(bytes_at(weft::Serial{}, static_cast<const std::byte*>(host), bytes),
                 bytes_at(on, static_cast<std::byte*>(data), bytes));
      on.fence();
    });
  });
}

weft_status weft_copy_to_host(const weft_space* space, std::int64_t bytes, const void* data,
                              void* host) {
  return guarded([&] {
    on_space(space, [&](auto on) {
      weft::copy(bytes_at(on, static_cast<const std::byte*>(data), bytes),
                 bytes_at(weft::Serial{}, static_cast<std::byte*>(host), bytes));
    });
  });
}

void weft_free(const weft_space* space, void* data) {
  if (data == nullptr) return;
  guarded([&] {
    on_space(space,
             [&]<class Space>(Space on) { weft::detail::Memory<Space>::deallocate(on, data); });
  });
}
