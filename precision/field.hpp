#pragma once

#include <cstdint>

#include "core/point.hpp"
#include "precision/array.hpp"
#include "precision/fp21.hpp"
#include "precision/transpose.hpp"

namespace kaname::precision {

/// The type that values kept as `Storage` are computed in.
template <class Storage>
using RealOf = std::conditional_t<std::is_same_v<Storage, double>, double, float>;

/// How L lanes are dealt to elements and to the W vectors of a field: by runs of four elements, each run
/// once for every vector, so that a node's vectors move together. With too few lanes, one vector at a time.
template <int L, int W>
struct Deal {
#ifdef KANAME_SVE
  static constexpr int vectors = 1;  // Gathers gain nothing from neighbours in memory.
#else
  static constexpr int vectors = L >= 4 * W ? W : 1;
#endif
  static constexpr int elements = L / vectors;
  KANAME_INLINE static constexpr int element(int l) { return l / (4 * vectors) * 4 + l % 4; }
  KANAME_INLINE static constexpr int vector(int l) { return l / 4 % vectors; }

  /// Each lane's number from an array that has one for each element.
  template <class T>
  KANAME_INLINE static Lanes<T, L> load_each(const T* numbers) {
    if constexpr (vectors == 1) {
      return load<Lanes<T, L>>(numbers);
    } else {
      return join<L>([&](int quad) { return load<Lanes<T, 4>>(numbers + quad / vectors * 4); });
    }
  }
};

/// Items are allocated in whole registers, and one more, which stay zero.
constexpr std::size_t padded(std::size_t items) { return (items / 16 + 2) * 16; }

template <class Target>
void upload_items(const Target& target, const std::vector<Point>& values) {
  const Array<Point> staged = upload("staged items", values);
  for_range(
      "upload items", 0, target.items(), KOKKOS_LAMBDA(int i) {
        target.store(i, convert<typename Target::Real>(precision::bit_cast<Triple<double>>(staged(i))));
      });
}

template <class Source>
std::vector<Point> download_items(const Source& source) {
  const Array<Point> staged("staged items", source.items());
  for_range(
      "download items", 0, source.items(),
      KOKKOS_LAMBDA(int i) { store(&staged(i), convert<double>(source.template load<1>(i))); });
  return download(staged);
}

/// W vectors of three components a node, kept as double, float or Fp21. Vector w of node n is item
/// `n * W + w`. Copies share the values.
template <class Storage, int W = 1>
class Field {
 public:
  using Real = RealOf<Storage>;
  static constexpr int width = W;
  static constexpr bool packed = std::is_same_v<Storage, Fp21>;
  static constexpr int item_bytes = packed ? sizeof(Fp21) : 3 * sizeof(Real);

  Field() = default;
  Field(const std::string& label, int nodes)
      : words_(zeros<Word>(label, words * padded(nodes * W))), nodes_(nodes) {}

  KANAME_INLINE int nodes() const { return nodes_; }
  KANAME_INLINE int items() const { return nodes_ * W; }
  double bytes() const { return 1.0 * items() * item_bytes; }
  void set_zero() const { precision::set_zero(words_); }
  void assign(const Field& other) const { launch_copy(words_, other.words_); }

  /// Copies all items from or to the host.
  void upload(const std::vector<Point>& values) const { upload_items(*this, values); }
  std::vector<Point> download() const { return download_items(*this); }

  /// The L items from `first` on.
  template <int L = native_lanes<Real>>
  KANAME_INLINE Triple<Lanes<Real, L>> load(int first) const {
    if constexpr (!packed) {
      return load_triples<Lanes<Real, L>>(at(first));
    } else if constexpr (L == 1) {
      const auto item = precision::load<Fp21>(at(first));
      return unpack_fp21(item.words[0], item.words[1]);
#ifdef KANAME_SVE
    } else if constexpr (L == native_lanes<Real>) {
      const svuint32x2_t rows = svld2(svptrue_b8(), at(first));
      return unpack_fp21<Lanes<Word>>(svget2(rows, 0), svget2(rows, 1));
#endif
    } else {
      return unpack_pairs<L>([&](int l) { return at(first) + 2 * l; }, std::true_type{});
    }
  }

  template <class V>
  KANAME_INLINE void store(int first, const Triple<V>& value) const {
    constexpr int L = lane_count<V>;
    if constexpr (!packed) {
      store_triples(at(first), value);
    } else if constexpr (L == 1) {
      Fp21 item;
      pack_fp21(value, item.words[0], item.words[1]);
      precision::store(at(first), item);
    } else {
      Lanes<Word, L> a;
      Lanes<Word, L> b;
      pack_fp21(value, a, b);
#ifdef KANAME_SVE
      if constexpr (sve::fills<V>) return svst2(svptrue_b8(), at(first), svcreate2_u32(a, b));
#endif
      precision::store(at(first), shuffle<L>(a, b, [](int l) { return l / 2 + l % 2 * L; }));
      precision::store(at(first) + L, shuffle<L>(a, b, [](int l) { return (L + l) / 2 + l % 2 * L; }));
    }
  }

  /// Lane l gets item `item(l)`.
  template <int L, class F>
  KANAME_INLINE Triple<Lanes<Real, L>> gather_items(const F& item) const {
#ifdef KANAME_SVE
    if constexpr (L == native_lanes<Real>) return gather_indexed(sve::make_indices<Word>(item));
#endif
    [[maybe_unused]] const auto address = [&](int l) { return at(item(l)); };
    if constexpr (!packed) {
      return gather_triples<Lanes<Real, L>>(address);
    } else if constexpr (L == 1) {
      return load<1>(item(0));
    } else {
      return unpack_pairs<L>(address, std::false_type{});
    }
  }

  /// The values at one node of each element, from vector `vector` on, in the lanes that `Deal` gives them.
  template <int L>
  KANAME_INLINE Triple<Lanes<Real, L>> gather(const int* nodes, int vector = 0) const {
#ifdef KANAME_SVE
    if constexpr (L == native_lanes<Real>) return gather_indexed(sve::load_indices<Word>(nodes) * W + vector);
#endif
    using D = Deal<L, W>;
    return gather_items<L>(
        [&](int l) { return std::ptrdiff_t{nodes[D::element(l)]} * W + vector + D::vector(l); });
  }

 private:
  using Word = std::conditional_t<packed, std::uint32_t, Real>;
  static constexpr int words = packed ? 2 : 3;

  KANAME_INLINE Word* at(std::ptrdiff_t item) const { return words_.data() + words * item; }

#ifdef KANAME_SVE
  KANAME_INLINE Triple<Lanes<Real>> gather_indexed(const sve::Indices<Word>& items) const {
    const auto word = [&](int i) { return sve::gather(at(0) + i, words * items); };
    if constexpr (packed) {
      return unpack_fp21(word(0), word(1));
    } else {
      return {word(0), word(1), word(2)};
    }
  }
#endif

  // Each run of four lanes takes its first two items from one register and its last two from another.
  template <int L, class F, class Consecutive>
  KANAME_INLINE auto unpack_pairs(const F& address, Consecutive /*consecutive*/) const {
    const auto two_items = [&](int l) {
      if constexpr (Consecutive::value) return precision::load<Lanes<Word, 4>>(address(l));
      const Lanes<std::uint64_t, 2> pair{precision::load<std::uint64_t>(address(l)),
                                         precision::load<std::uint64_t>(address(l + 1))};
      return bit_cast<Lanes<Word, 4>>(pair);
    };
    // As floats, the compiler picks the one-instruction shuffle.
    const auto a = bit_cast<Lanes<float, L>>(join<L>([&](int quad) { return two_items(4 * quad); }));
    const auto b = bit_cast<Lanes<float, L>>(join<L>([&](int quad) { return two_items(4 * quad + 2); }));
    const auto first = shuffle<L>(a, b, [](int l) { return l / 4 * 4 + l % 2 * 2 + l % 4 / 2 * L; });
    const auto second = shuffle<L>(a, b, [](int l) { return l / 4 * 4 + l % 2 * 2 + l % 4 / 2 * L + 1; });
    return unpack_fp21(bit_cast<Lanes<Word, L>>(first), bit_cast<Lanes<Word, L>>(second));
  }

  Array<Word> words_;
  int nodes_ = 0;
};

/// Where elements add up their forces. Like a field, but an item has room for four values, so that one
/// instruction adds to it and touches no other.
template <class T, int W = 1>
class Sums {
 public:
  using Real = T;
  static constexpr int width = W;

  Sums() = default;
  Sums(const std::string& label, int nodes)
      : values_(zeros<Real>(label, 4 * padded(nodes * W))), nodes_(nodes) {}

  KANAME_INLINE int items() const { return nodes_ * W; }
  double bytes() const { return 4.0 * items() * sizeof(Real); }
  void set_zero() const { precision::set_zero(values_); }
  void upload(const std::vector<Point>& values) const { upload_items(*this, values); }
  std::vector<Point> download() const { return download_items(*this); }
  KANAME_INLINE Real* at(std::ptrdiff_t item) const { return values_.data() + 4 * item; }

  template <int L = native_lanes<Real>>
  KANAME_INLINE Triple<Lanes<Real, L>> load(int first) const {
#ifdef KANAME_SVE
    if constexpr (L == native_lanes<Real>) return sve::load_triples<4>(at(first));
#endif
    if constexpr (L == 1)
      return precision::load<Item>(at(first)).value;
    else
      return gather_triples<Lanes<Real, L>>([&](int l) { return at(first) + 4 * l; });
  }

  KANAME_INLINE void store(int item, const Triple<Real>& value) const { precision::store(at(item), value); }

  /// Like `load`, and leaves zeros.
  KANAME_INLINE Triple<Lanes<Real>> take(int first) const {
    const Triple<Lanes<Real>> values = load(first);
    if constexpr (gpu_shape) {
      precision::store(at(first), Item{});
    } else {
      KANAME_UNROLL
      for (int i = 0; i < 4; ++i) precision::store(at(first) + i * native_lanes<Real>, Lanes<Real>{});
    }
    return values;
  }

  /// The transpose of `Field::gather`. Lanes may share nodes; threads may too only in a build without lanes.
  template <class V>
  KANAME_INLINE void add(const int* nodes, const Triple<V>& force, int vector = 0) const {
    scatter<true>(nodes, force, vector);
  }

  /// The same in place of what was there, for nodes that are the lanes' own.
  template <class V>
  KANAME_INLINE void put(const int* nodes, const Triple<V>& force, int vector = 0) const {
    scatter<false>(nodes, force, vector);
  }

 private:
  template <bool Adds, class V>
  KANAME_INLINE void scatter(const int* nodes, const Triple<V>& force, int vector) const {
    [[maybe_unused]] constexpr int L = lane_count<V>;
    if constexpr (gpu_shape && !Adds) {
      store(*nodes * W + vector, force);
    } else if constexpr (gpu_shape) {
      add_atomically(at(std::ptrdiff_t{*nodes} * W + vector), force);
#ifdef KANAME_SVE
    } else if constexpr (sve::fills<V>) {
      Real* first = at(vector);
      sve::scatter_triples<Real, Adds>([&](int l) { return first + std::ptrdiff_t{nodes[l]} * (4 * W); },
                                       force);
#endif
    } else if constexpr (L % 4 == 0) {
      using D = Deal<L, W>;
      V rows[4] = {force[0], force[1], force[2], V{}};
      transpose_quads(rows);
      // All addresses before any store, so that no load has to wait to learn where an earlier store goes.
      Real* targets[D::elements];
      KANAME_UNROLL
      for (int e = 0; e < D::elements; ++e) targets[e] = at(std::ptrdiff_t{nodes[e]} * W + vector);
      KANAME_UNROLL
      for (int i = 0; i < 4; ++i) {
        split<4 * D::vectors>(rows[i], [&](int run, auto piece) {
          Real* to = targets[4 * run + i];
          precision::store(to, Adds ? precision::load<decltype(piece)>(to) + piece : piece);
        });
      }
    } else {
      for (int l = 0; l < L; ++l) {
        Real* to = at(nodes[l] * W + vector);
        for (int c = 0; c < 3; ++c) to[c] = (Adds ? to[c] : 0) + lane(force[c], l);
      }
    }
  }

  /// Lets a GPU read 128 bits at a time.
  struct alignas(16) Item {
    Triple<Real> value;
  };

  KANAME_INLINE static void add_atomically(Real* to, const Triple<Real>& value) {
#if __CUDA_ARCH__ >= 900
    if constexpr (std::is_same_v<Real, float>) {
      atomicAdd(reinterpret_cast<float4*>(to), make_float4(value[0], value[1], value[2], 0));
    } else
#endif
    {
      for (int c = 0; c < 3; ++c) Kokkos::atomic_add(to + c, value[c]);
    }
  }

  Array<Real> values_;
  int nodes_ = 0;
};

/// The most time steps that are solved at once.
inline constexpr int max_steps = 4;

/// One value for each of the steps that are solved at once, the current one first.
template <class T>
struct PerColumn {
  T of[max_steps] = {T(), T(), T(), T()};
  int count = 0;

  KANAME_INLINE T& operator[](int k) { return of[k]; }
  KANAME_INLINE const T& operator[](int k) const { return of[k]; }

  /// The first `n` of them.
  PerColumn first(int n) const {
    PerColumn some = *this;
    some.count = n;
    return some;
  }
};

template <class T>
PerColumn<T> allocate(const std::string& label, int nodes, int count) {
  PerColumn<T> all{.count = count};
  for (int k = 0; k < count; ++k) all[k] = T(label, nodes);
  return all;
}

using MultiVector = PerColumn<Field<double>>;
using MultiSums = PerColumn<Sums<double>>;

}  // namespace kaname::precision
