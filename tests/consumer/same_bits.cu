// Under nvcc, the program also runs its lambdas on the GPU.
#include "same_bits.cpp"  // NOLINT(bugprone-suspicious-include)
