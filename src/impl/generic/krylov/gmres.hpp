// One cycle of flexible GMRES (Saad, 1993). Iteration j extends the orthonormal basis V:
//
//   z_j = M^-1 v_j,  w = A z_j,  h = (V' V)^-1 V' w,  w -= V h,  v_j+1 = w / |w|.
//
// V' V differs from I by rounding errors. Projecting by its inverse keeps those from growing, as a
// second round of Gram-Schmidt would, but reads the basis only twice: V' w comes in one pass with
// V' v_j, the new column of V' V. Givens rotations keep the least squares problem triangular, and
// at the end x += Z y.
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

  static std::int64_t values(std::int64_t size) { return (size + 1) * (size + 3); }
  [[nodiscard]] WEFT_HOST_DEVICE T* column(std::int64_t j) const { return data + j * (size + 1); }
  [[nodiscard]] WEFT_HOST_DEVICE T* cosines() const { return column(size); }
  [[nodiscard]] WEFT_HOST_DEVICE T* sines() const { return column(size + 1); }  // real
  [[nodiscard]] WEFT_HOST_DEVICE T* right_side() const { return column(size + 2); }

  /// Adds column j: applies the earlier rotations to it, and finds a new one. h is in `column(j)`,
  /// and `left` is the square of what remains of w.
  WEFT_HOST_DEVICE void extend(GmresScalars<T>& s, std::int64_t j, R left) const {
    T* __restrict__ h = column(j);
    const T* __restrict__ cosine = cosines();
    const T* __restrict__ sine = sines();
    R above = 0;
    T pivot = h[0];
    for (std::int64_t k = 0; k < j; ++k) {
      const T next = h[k + 1];
      const T rotated = add(conj_mul(cosine[k], pivot), mul(real_part(sine[k]), next));
      pivot = sub(mul(cosine[k], next), mul(real_part(sine[k]), pivot));
      above = add(above, squared_modulus(rotated));
      h[k] = rotated;
    }
    // If only rounding errors remain, w lay in the span of V.
    const R noise = mul(mul(R{4}, epsilon<R>), root(add(above, squared_modulus(pivot))));
    const R norm = root(left) > noise ? root(left) : 0;
    const R length = modulus(Complex<R>(modulus(pivot), norm));
    if (!s.progress.require_finite(left, above, length)) return;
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

/// The triangular C with (V' V)^-1 = C' C, which grows by a row in each iteration, and the two
/// steps from V' w and V' v_j to h. Each step is parallel over k.
template <Value T>
struct Projector {
  using R = RealOf<T>;

  T* data;
  std::int64_t size;

  static std::int64_t values(std::int64_t size) { return size * (size + 4); }
  [[nodiscard]] WEFT_HOST_DEVICE T* row(std::int64_t k) const { return data + k * size; }
  /// V' w and V' v_j, interleaved.
  [[nodiscard]] WEFT_HOST_DEVICE T* dots() const { return row(size); }
  /// The old rows of C times those.
  [[nodiscard]] WEFT_HOST_DEVICE T* halfway() const { return row(size + 2); }

  WEFT_HOST_DEVICE void forward(std::int64_t k) const {
    T of_w{}, of_v{};
    for (std::int64_t i = 0; i <= k; ++i) {
      of_w = add(of_w, mul(row(k)[i], dots()[2 * i]));
      of_v = add(of_v, mul(row(k)[i], dots()[2 * i + 1]));
    }
    halfway()[2 * k] = of_w;
    halfway()[2 * k + 1] = of_v;
  }

  /// Writes element k of the new row j, and returns that of h.
  [[nodiscard]] WEFT_HOST_DEVICE T back(std::int64_t j, std::int64_t k) const {
    // The part of v_j outside the span of the others: its square, and its product with w.
    R square = real_part(dots()[2 * j + 1]);
    T along = dots()[2 * j], h{}, own = k == j ? T{1} : T{};
    for (std::int64_t i = 0; i < j; ++i) {
      const T of_w = halfway()[2 * i], of_v = halfway()[2 * i + 1],
              entry = i >= k ? row(i)[k] : T{};
      square = sub(square, squared_modulus(of_v));
      along = sub(along, conj_mul(of_v, of_w));
      h = add(h, conj_mul(entry, of_w));
      own = sub(own, conj_mul(of_v, entry));
    }
    // A v_j that is mostly rounding errors within that span takes no part.
    const R scale = square > R{0.25} ? div(R{1}, root(square)) : 0;
    row(j)[k] = mul(scale, own);
    return add(h, conj_mul(row(j)[k], mul(scale, along)));
  }
};

template <Value T>
class Gmres {
 public:
  using Scalars = GmresScalars<T>;
  static constexpr MethodTraits traits{
      .name = "gmres", .minimises_residual = true, .restarts = true};

  /// The first `count` vectors of a basis, each with a weight.
  struct Combination {
    Vectors<T> basis;
    const T* weights;
    std::int64_t count;

    /// `value` minus element `i` of the combination. The loads of a batch are in flight together.
    [[nodiscard]] WEFT_HOST_DEVICE T subtracted_from(T value, std::int64_t i) const {
      constexpr int batch = 4;
      const auto sum_from = [&](std::int64_t k) {
        T terms[batch];
        WEFT_DETAIL_UNROLL
        for (int b = 0; b < batch; ++b) terms[b] = mul(weights[k + b], basis[k + b][i]);
        return add(add(terms[0], terms[1]), add(terms[2], terms[3]));
      };
      std::int64_t k = 0;
      for (; k + 2 * batch <= count; k += 2 * batch)
        value = sub(value, add(sum_from(k), sum_from(k + batch)));
      for (; k + batch <= count; k += batch) value = sub(value, sum_from(k));
      for (; k < count; ++k) value = sub(value, mul(weights[k], basis[k][i]));
      return value;
    }
  };

  /// w -= V h, where w follows the `known` vectors. Its norm completes a column of H.
  struct Orthogonalise {
    using Scalars = GmresScalars<T>;
    using Sums = RealOf<T>;
    Combination known;
    Hessenberg<T> H;

    [[nodiscard]] WEFT_HOST_DEVICE T load(std::int64_t i) const {
      return known.subtracted_from(known.basis[known.count][i], i);
    }
    [[nodiscard]] WEFT_HOST_DEVICE Sums update(const Scalars& /*s*/, std::int64_t i, T w) const {
      known.basis[known.count][i] = w;
      return squared_modulus(w);
    }
    WEFT_HOST_DEVICE void conclude(Scalars& s, Sums left) const {
      H.extend(s, known.count - 1, left);
    }
  };

  /// v /= |v|, and z = M^-1 v if M is diagonal.
  struct Normalise {
    using Scalars = GmresScalars<T>;
    struct Row {
      T v, factor;
    };
    T* v;
    FusedPrecond<T> M;
    T* z;

    [[nodiscard]] WEFT_HOST_DEVICE Row load(std::int64_t i) const { return {v[i], M.load(i, v)}; }
    WEFT_HOST_DEVICE void update(const Scalars& s, std::int64_t i, Row row) const {
      const T unit = v[i] = mul(s.inverse_norm, row.v);
      if (M.diagonal != nullptr) z[i] = mul(row.factor, unit);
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

  struct Forward {
    Projector<T> P;
    WEFT_HOST_DEVICE void operator()(std::int64_t k) const { P.forward(k); }
  };

  struct Back {
    Projector<T> P;
    std::int64_t j;
    T* h;
    WEFT_HOST_DEVICE void operator()(std::int64_t k) const { h[k] = P.back(j, k); }
  };

  struct Solve {
    Hessenberg<T> H;
    WEFT_HOST_DEVICE void operator()(Scalars& s) const { H.solve(s.progress.iterations); }
  };

  static WorkspaceShape workspace_shape(bool has_M, std::int64_t restart) {
    return {has_M ? 2 * restart + 1 : restart + 1,
            Hessenberg<T>::values(restart) + Projector<T>::values(restart), restart};
  }

  Gmres(FusedPrecond<T> M, Solution<T> x, Vectors<T> work, WorkspaceShape shape)
      : M_(M),
        x_(x),
        V_(work),
        Z_{shape.vectors > shape.cycle_length + 1 ? work[shape.cycle_length + 1] : work[0],
           work.pitch},
        H_{work[shape.vectors], shape.cycle_length},
        P_{H_.data + Hessenberg<T>::values(H_.size), H_.size} {}

  template <class Run>
  void begin_cycle(Run& run) const {
    run.update(Normalise{V_[0], M_, Z_[0]});  // v_0 = r / |r|
  }

  template <class Run>
  void step(Run& run, std::int64_t j) const {
    if (M_.is_general) run.precondition(V_[j], Z_[j]);      // z_j = M^-1 v_j
    run.multiply(Z_[j], V_[j + 1]);                         // w = A z_j
    run.multi_dot(V_, j + 1, V_[j + 1], V_[j], P_.dots());  // V' w  and  V' v_j
    run.for_each(j, Forward{P_});
    run.for_each(j + 1, Back{P_, j, H_.column(j)});                        // h = C' C V' w
    run.update(Orthogonalise{{V_, H_.column(j), j + 1}, H_});              // w -= V h
    if (j + 1 < H_.size) run.update(Normalise{V_[j + 1], M_, Z_[j + 1]});  // v_j+1 = w / |w|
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
  Projector<T> P_;
};

}  // namespace weft::detail
