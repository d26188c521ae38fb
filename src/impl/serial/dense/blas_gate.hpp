// Limits how many threads call the host's BLAS at once.
#pragma once

#include <condition_variable>
#include <mutex>

namespace weft::detail::serial {

/// BLAS doesn't promise to be thread-safe, so by default threads enter one at a time. A threaded
/// OpenBLAS is safe: several may enter, and it is kept from using threads of its own meanwhile.
class BlasGate {
 public:
  /// `library` is from `dlopen`.
  explicit BlasGate(void* library);

  /// How many threads may be inside at once.
  [[nodiscard]] int width() const { return width_; }

  /// Lets nobody in until `open`, and waits for those inside to leave.
  void close();
  void open();

  /// A thread is inside while its pass lives. If it asks for several of the library's own
  /// `threads`, it is alone there.
  class Pass {
   public:
    explicit Pass(BlasGate& gate, int threads = 1);
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass();

   private:
    BlasGate& gate_;
    int own_threads_;
    std::unique_lock<std::mutex> first_in_line_;
  };

 private:
  /// A library's number of threads, if it has such a setting.
  struct ThreadCount {
    /// Sets the number, and returns the previous one.
    int exchange(int threads) const;  // NOLINT(modernize-use-nodiscard)

    int (*get)() = nullptr;
    void (*set)(int) = nullptr;
  };

  int width_ = 1;
  ThreadCount of_process_;
  ThreadCount of_caller_;

  std::mutex queue_;  // held by the one thread that waits for `left_`
  std::mutex mutex_;  // guards the rest
  std::condition_variable left_;
  int inside_ = 0;
  int process_threads_ = 1;
};

}  // namespace weft::detail::serial
