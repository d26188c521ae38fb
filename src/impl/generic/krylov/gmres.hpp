// One cycle of flexible GMRES (Saad, 1993). Iteration j extends the orthonormal basis V:
//
//   z_j = M^-1 v_j,  w = A z_j,  twice { h = V' w,  w -= V h },  v_j+1 = w / |w|.
//
// That is classical Gram-Schmidt with reorthogonalisation. Its second round also sums w . w, from
// which |w| follows without a third reduction. Givens rotations keep the least squares problem
// triangular, and at the end x += Z y.
#pragma once

#include <cstdint>

#include <weft/impl/generic/krylov/pass.hpp>
#include <weft/space/launch_size.hpp>

namespace weft::detail {

template <Value T>
struct GmresScalars {
  Progress<RealOf<T>> progress;
  RealOf<T> residual = progress.goal.norm;                         // its norm, with a sign
  RealOf<T> inverse_norm = div(RealOf<T>{1}, progress.goal.norm);  // of the newest w
};

/// The Hessenberg matrix in triangular form, its Givens rotations, and the rotated right side.
template <Value T>
struct Hessenberg {
  using R = RealOf<T>;

  T* data;
  std::int64_t size;

  static std::int64_t values(std::int64_t size) { return (size + 1) * (size + 4); }
  [[nodiscard]] WEFT_HOST_DEVICE T* column(std::int64_t j) const { return data + j * (size + 1); }
  [[nodiscard]] WEFT_HOST_DEVICE T* corrections() const { return column(size); }
  [[nodiscard]] WEFT_HOST_DEVICE T* cosines() const { return column(size + 1); }
  [[nodiscard]] WEFT_HOST_DEVICE T* sines() const { return column(size + 2); }  // real
  [[nodiscard]] WEFT_HOST_DEVICE T* right_side() const { return column(size + 3); }

  /// Adds column j: applies the earlier rotations to it, and finds a new one. The first round's
  /// V' w is in `column(j)`, and the second's in `corrections()`, followed by w . w.
  WEFT_HOST_DEVICE void extend(GmresScalars<T>& s, std::int64_t j) const {
    T* __restrict__ h = column(j);
    const T* __restrict__ again = corrections();
    const T* __restrict__ cosine = cosines();
    const T* __restrict__ sine = sines();
    const R before = real_part(again[j + 1]);
    R left = sub(before, squared_modulus(again[0]));
    R above = 0;
    T pivot = add(h[0], again[0]);
    for (std::int64_t k = 0; k < j; ++k) {
      const T next = add(h[k + 1], again[k + 1]);
      left = sub(left, squared_modulus(again[k + 1]));
      const T rotated = add(conj_mul(cosine[k], pivot), mul(real_part(sine[k]), next));
      pivot = sub(mul(cosine[k], next), mul(real_part(sine[k]), pivot));
      above = add(above, squared_modulus(rotated));
      h[k] = rotated;
    }
    // If the second round took half of w away, it lay in the span of V (Kahan and Parlett).
    const R norm = left > mul(R{0.5}, before) ? root(left) : 0;
    const R length = modulus(Complex<R>(modulus(pivot), norm));
    if (!s.progress.require_finite(before, above, length)) return;
    if (!s.progress.require(length > (j > 0 ? mul(epsilon<R>, root(above)) : min_safe_scale<R>)))
      return;

    const T new_cosine = div(pivot, T(length));
    const R new_sine = div(norm, length);
    h[j] = length;
    cosines()[j] = new_cosine;
    sines()[j] = new_sine;
    right_side()[j] = mul(s.residual, conjugated(new_cosine));
    s.residual = -mul(new_sine, s.residual);
    s.inverse_norm = norm > 0 ? div(R{1}, norm) : 0;
    s.progress.end_iteration(mul(s.residual, s.residual));
  }

  /// Back substitution on the first `count` columns. It leaves -y in `right_side()`.
  WEFT_HOST_DEVICE void solve(std::int64_t count) const {
    T* __restrict__ y = right_side();
    for (std::int64_t j = count - 1; j >= 0; --j) {
      const T* __restrict__ h = column(j);
      const T weight = -div(y[j], h[j]);
      y[j] = weight;
      for (std::int64_t k = 0; k < j; ++k) y[k] = add(y[k], mul(weight, h[k]));
    }
  }
};

template <Value T>
class Gmres {
 public:
  using Scalars = GmresScalars<T>;
  static constexpr MethodTraits traits{.name = "gmres"};

  /// The first `count` vectors of a basis, each with a weight.
  struct Combination {
    Vectors<T> basis;
    const T* weights;
    std::int64_t count;

    /// `value` minus element `i` of the combination. The loads of a batch are in flight together.
    [[nodiscard]] WEFT_HOST_DEVICE T subtracted_from(T value, std::int64_t i) const {
      constexpr int batch = 4;
      std::int64_t k = 0;
      for (; k + batch <= count; k += batch) {
        T terms[batch];
        WEFT_DETAIL_UNROLL
        for (int b = 0; b < batch; ++b) terms[b] = mul(weights[k + b], basis[k + b][i]);
        value = sub(value, add(add(terms[0], terms[1]), add(terms[2], terms[3])));
      }
      for (; k < count; ++k) value = sub(value, mul(weights[k], basis[k][i]));
      return value;
    }
  };

  /// w -= V h. If it `normalises`, it then scales w to the next v, and applies a diagonal M.
  struct Orthogonalise {
    using Scalars = GmresScalars<T>;
    struct Row {
      T w, factor;
    };
    Combination known;
    bool normalises;
    FusedPrecond<T> M;
    T* z;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      const T* w = known.basis[known.count];
      return {known.subtracted_from(w[i], i), M.load(i, w)};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      const T w = normalises ? mul(s.inverse_norm, row.w) : row.w;
      known.basis[known.count][i] = w;
      if (M.diagonal != nullptr) z[i] = mul(row.factor, w);
    }
  };

  /// x += Z y
  struct UpdateX {
    using Scalars = GmresScalars<T>;
    static constexpr bool is_last = true;
    struct Row {
      T x, step;
    };
    Combination negated;
    Solution<T> x;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const {
      return {x.load(i), negated.subtracted_from(T{}, i)};
    }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      x.advance(i, row.x, mul(s.progress.goal.unit, row.step));
    }
  };

  struct Extend {
    Hessenberg<T> H;
    std::int64_t j;
    WEFT_HOST_DEVICE void operator()(Scalars& s) const {
      if (!s.progress.stopped) H.extend(s, j);
    }
  };

  struct Solve {
    Hessenberg<T> H;
    WEFT_HOST_DEVICE void operator()(Scalars& s) const { H.solve(s.progress.iterations); }
  };

  static WorkspaceShape workspace_shape(bool has_M, std::int64_t restart) {
    return {has_M ? 2 * restart + 1 : restart + 1, Hessenberg<T>::values(restart), restart};
  }

  Gmres(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape shape)
      : M_(M),
        x_(x),
        V_(work),
        Z_{shape.vectors > shape.cycle_length + 1 ? work[shape.cycle_length + 1] : work[0],
           work.pitch},
        H_{work[shape.vectors], shape.cycle_length} {}

  template <class Run>
  void begin_cycle(Run& run) const {
    run.update(Orthogonalise{{V_, nullptr, 0}, true, M_, Z_[0]});  // v_0 = r / |r|
  }

  template <class Run>
  void step(Run& run, std::int64_t j) const {
    if (M_.is_general) run.precondition(V_[j], Z_[j]);                         // z_j = M^-1 v_j
    run.multiply(Z_[j], V_[j + 1]);                                            // w = A z_j
    run.multi_dot(V_, j + 1, V_[j + 1], H_.column(j));                         // h = V' w
    run.update(Orthogonalise{{V_, H_.column(j), j + 1}, false, {}, nullptr});  // w -= V h
    run.multi_dot(V_, j + 2, V_[j + 1], H_.corrections());  // c = V' w,  and w . w
    run.once(Extend{H_, j});                                // H(:, j) = h + c, rotated
    // v_j+1 = (w - V c) / |w - V c|
    if (j + 1 < H_.size)
      run.update(Orthogonalise{{V_, H_.corrections(), j + 1}, true, M_, Z_[j + 1]});
  }

  template <class Run>
  void end_cycle(Run& run, std::int64_t iterations) const {
    run.once(Solve{H_});                                         // y = argmin | |r| e_0 - H y |
    run.update(UpdateX{{Z_, H_.right_side(), iterations}, x_});  // x += Z y
  }

 private:
  FusedPrecond<T> M_;
  Solution<T> x_;
  Vectors<T> V_;
  Vectors<T> Z_;
  Hessenberg<T> H_;
};

}  // namespace weft::detail
