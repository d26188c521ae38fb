// The farthest pair of byte images, against cuBLAS and against a warp for each pair.
#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "support/gpu.hpp"

namespace bench {
namespace {

// The size of MNIST's training set. The peers rely on both being multiples of 16.
constexpr int n = 60'000;
constexpr int d = 784;
constexpr int threads = 256;

using Pair = weft::FarthestPair<std::int64_t>;

/// The peers rank pairs by one number: the distance, and below it the pair's place from the end.
using Key = unsigned long long;

__device__ Key key_of(int distance, unsigned i, unsigned j) {
  return Key(distance) << 32 | ~(i * n + j);
}

Pair pair_of(Key key) {
  const auto place = ~static_cast<unsigned>(key);
  return {static_cast<std::int64_t>(key >> 32), place / n, place % n};
}

__device__ void submit(Key key, Key* best) {
  for (int mask = 16; mask > 0; mask /= 2) key = max(key, __shfl_xor_sync(~0U, key, mask));
  if (threadIdx.x % 32 == 0 && key > *best) atomicMax(best, key);
}

/// A block takes an image, and its warps share the later ones.
__global__ void warp_per_pair(const unsigned* images, Key* best) {
  constexpr unsigned words = d / 4;
  const unsigned i = blockIdx.x;
  Key key = 0;
  for (unsigned j = i + 1 + threadIdx.x / 32; j < n; j += threads / 32) {
    unsigned sum = 0;
    for (unsigned w = threadIdx.x % 32; w < words; w += 32) {
      const unsigned differences = __vabsdiffu4(images[i * words + w], images[j * words + w]);
      sum = __dp4a(differences, differences, sum);
    }
    for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0U, sum, mask);
    key = max(key, key_of(static_cast<int>(sum), i, j));
  }
  submit(key, best);
}

struct Tile {
  int first_row, rows;
  int first_col, cols;
};

/// Searches a row-major tile of dot products, four at a time.
__global__ void arg_max(Tile tile, const int4* dots, const int* norms, Key* best) {
  const auto* col_norms = reinterpret_cast<const int4*>(norms + tile.first_col);
  const int quads = tile.cols / 4;
  Key key = 0;
  for (int r = static_cast<int>(blockIdx.x); r < tile.rows; r += static_cast<int>(gridDim.x)) {
    const int i = tile.first_row + r;
    const int own = norms[i];
#pragma unroll 4
    for (int q = static_cast<int>(threadIdx.x); q < quads; q += threads) {
      const int4 dot = dots[r * quads + q];
      const int4 other = col_norms[q];
      const int j = tile.first_col + 4 * q;
      key = max(key, max(max(key_of(own + other.x - 2 * dot.x, i, j),
                             key_of(own + other.y - 2 * dot.y, i, j + 1)),
                         max(key_of(own + other.z - 2 * dot.z, i, j + 2),
                             key_of(own + other.w - 2 * dot.w, i, j + 3))));
    }
  }
  submit(key, best);
}

/// cuBLAS multiplies signed bytes, so it gets a shifted copy. Making that and its norms isn't
/// timed.
class TiledGemm {
 public:
  static constexpr int largest_tile = 16'384;

  explicit TiledGemm(const weft::Vector<std::uint8_t, Host>& images) {
    weft::Vector<std::int8_t, Host> shifted(Host{}, images.size());
    weft::Vector<int, Host> norms(Host{}, n);
    for (std::int64_t k = 0; k < images.size(); ++k) {
      shifted[k] = static_cast<std::int8_t>(images[k] - 128);
      norms[k / d] += shifted[k] * shifted[k];
    }
    images_ = weft::copy_to(weft::Cuda{}, shifted);
    norms_ = weft::copy_to(weft::Cuda{}, norms);
  }

  /// Visits the tiles on and above the diagonal.
  void search(int side, Key* best) {
    const int blocks = weft::max_active_blocks(arg_max, threads);
    for (int i = 0; i < n; i += side) {
      for (int j = i; j < n; j += side) {
        const Tile tile{i, std::min(side, n - i), j, std::min(side, n - j)};
        multiply(tile);
        arg_max<<<std::min(blocks, tile.rows), threads>>>(
            tile, reinterpret_cast<const int4*>(dots_.data()), norms_.data(), best);
      }
    }
  }

 private:
  void multiply(Tile tile) {
    const int one = 1;
    const int zero = 0;
    const auto from = [&](std::int64_t image) { return images_.data() + image * d; };
    weft::check_cublas(cublasGemmEx(handle_, CUBLAS_OP_T, CUBLAS_OP_N, tile.cols, tile.rows, d,
                                    &one, from(tile.first_col), CUDA_R_8I, d, from(tile.first_row),
                                    CUDA_R_8I, d, &zero, dots_.data(), CUDA_R_32I, tile.cols,
                                    CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  }

  cublasHandle_t handle_ = cublas(CUBLAS_POINTER_MODE_HOST);
  GpuVector<std::int8_t> images_;
  GpuVector<int> norms_;
  GpuVector<int> dots_{weft::Cuda{}, std::int64_t{largest_tile} * largest_tile};
};

void stage(const Judge& judge) {
  weft::Vector<std::uint8_t, Host> on_host(Host{}, std::int64_t{n} * d);
  for (std::int64_t k = 0; k < on_host.size(); ++k) {
    on_host[k] = static_cast<std::uint8_t>(random_bits(0, k));
  }
  const auto images = weft::copy_to(weft::Cuda{}, on_host);
  const weft::DenseMatrixView<const std::uint8_t, weft::Cuda> points(weft::Cuda{}, images.data(),
                                                                     {n, d});
  TiledGemm gemm(on_host);
  weft::Scalar<Key, weft::Cuda> best(weft::Cuda{});

  // Like weft, a peer brings its answer to the host.
  const auto peer = [&](auto search) {
    return [&, search] {
      weft::check_cuda(cudaMemsetAsync(best.data(), 0, sizeof(Key)));
      search();
      weft::check_cuda(cudaGetLastError());
      return pair_of(best.get());
    };
  };
  const auto plain = peer([&] {
    warp_per_pair<<<n, threads>>>(reinterpret_cast<const unsigned*>(images.data()), best.data());
  });
  const Pair expected = plain();

  Contest contest{fence_gpu, 0, {}};
  const auto enter = [&](const std::string& name, auto find) {
    const auto check = [find, expected] {
      if (find() != expected) throw std::runtime_error("wrong result: the pairs disagree");
    };
    contest.contenders.push_back({name, find, check});
  };
  enter("weft", [&] { return weft::farthest_pair(points); });
  for (int side = 2048; side <= TiledGemm::largest_tile; side *= 2) {
    enter("cublas_" + std::to_string(side), peer([&, side] { gemm.search(side, best.data()); }));
  }
  contest.contenders.push_back({"warp_per_pair", plain});
  judge(contest);
}

const Registration add_cuda_farthest_pair([] {
  if (weft::Cuda::available()) add_contest("cuda/farthest_pair", "60000x784", stage);
});

}  // namespace
}  // namespace bench
