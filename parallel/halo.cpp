#include "parallel/halo.hpp"

#include <algorithm>

#include "parallel/profile.hpp"
#include "precision/half.hpp"

namespace kaname::parallel {
namespace {

using precision::Format;
using Scaled = std::uint16_t;

/// Where things lie in the messages, in units of the wire's type. A scaled message starts with its exponent.
template <class Wire>
struct Layout {
  static constexpr int header = std::is_same_v<Wire, Scaled> ? 1 : 0;
  int vectors;

  KANAME_INLINE std::size_t start(int message, int first_entry) const {
    return std::size_t{3} * vectors * first_entry + header * message;
  }
  KANAME_INLINE std::size_t values(int message, int entry) const { return start(message + 1, entry); }
};

/// A scale as the exponent field of a float.
KANAME_INLINE float power_of_two(int biased) { return precision::bit_cast<float>(biased << 23); }

// One scale for all of a rank's messages, or its neighbours would get different roundings of one value.
template <class Real>
void find_largest(const Halo::Plan& plan, const Halo::Values<Real>& values) {
  const auto entries = plan.entries;
  precision::reduce(
      "halo scale", precision::range_policy(0, static_cast<int>(entries.size())),
      KOKKOS_LAMBDA(int e, float& most) {
        for (int v = 0; v < values.vectors; ++v) {
          const Real* x = values.at(entries(e).node, v);
          for (int c = 0; c < 3; ++c) most = precision::max(most, precision::abs(static_cast<float>(x[c])));
        }
      },
      Kokkos::Max<float, precision::Scalars<float>::View::memory_space>(plan.largest.view()));
}

template <class Wire, class Real>
void pack_messages(const Halo::Plan& plan, const Halo::Values<Real>& values) {
  constexpr bool scaled = std::is_same_v<Wire, Scaled>;
  const Layout<Wire> layout{values.vectors};
  if (scaled) find_largest(plan, values);
  precision::for_range(
      "halo pack", 0, static_cast<int>(plan.entries.size()), KOKKOS_LAMBDA(int e) {
        // The largest value lands between 2^14 and 2^15.
        const int exponent = precision::max((precision::bit_cast<int>(*plan.largest) >> 23) - 14, 1);
        auto* buffer = reinterpret_cast<Wire*>(plan.outgoing.data());
        const Halo::Entry entry = plan.entries(e);
        if (scaled && e == plan.message_starts(entry.message))
          buffer[layout.start(entry.message, e)] = exponent;
        Wire* to = buffer + layout.values(entry.message, e);
        for (int v = 0; v < values.vectors; ++v) {
          const Real* x = values.at(entry.node, v);
          for (int c = 0; c < 3; ++c) {
            to[3 * v + c] =
                scaled ? precision::to_half(x[c] * power_of_two(254 - exponent)) : static_cast<Wire>(x[c]);
          }
        }
      });
}

template <class Wire, class Real>
void add_messages(const Halo::Plan& plan, const Halo::Values<Real>& values) {
  const Layout<Wire> layout{values.vectors};
  precision::for_range(
      "halo add", 0, static_cast<int>(plan.term_starts.size()) - 1, KOKKOS_LAMBDA(int s) {
        for (int t = plan.term_starts(s); t < plan.term_starts(s + 1); ++t) {
          const bool own = plan.terms(t) < 0;
          const int e = own ? ~plan.terms(t) : plan.terms(t);
          const auto* buffer =
              reinterpret_cast<const Wire*>(own ? plan.outgoing.data() : plan.incoming.data());
          const Halo::Entry entry = plan.entries(e);
          const Wire* from = buffer + layout.values(entry.message, e);
          const auto decode = [&](Wire value) -> Real {
            if constexpr (std::is_same_v<Wire, Scaled>) {
              const int exponent = buffer[layout.start(entry.message, plan.message_starts(entry.message))];
              return precision::from_half(value) * power_of_two(exponent);
            }
            return value;
          };
          for (int v = 0; v < values.vectors; ++v) {
            Real* x = values.at(entry.node, v);
            for (int c = 0; c < 3; ++c)
              x[c] = (t == plan.term_starts(s) ? 0 : x[c]) + decode(from[3 * v + c]);
          }
        }
      });
}

void with_wire_type(Format wire, auto&& work) {
  if (wire == Format::fp64) return work(double{});
  if (wire == Format::fp16) return work(Scaled{});
  work(float{});
}

}  // namespace

Halo::Halo(const Communicator& comm, const PerRank<int>& shared) : comm_(comm) {
  std::vector<Entry> entries;
  std::map<int, std::map<int, int>> node_to_terms;
  for (const auto& [rank, nodes] : shared) {
    for (const int node : nodes) {
      const auto entry = static_cast<int>(entries.size());
      node_to_terms[node].insert({{rank, entry}, {comm.rank(), ~entry}});
      entries.push_back({node, static_cast<int>(neighbours_.size())});
    }
    neighbours_.push_back(rank);
    message_starts_.push_back(static_cast<int>(entries.size()));
  }
  std::vector<int> term_starts{0};
  std::vector<int> terms;
  for (const auto& [node, rank_to_term] : node_to_terms) {
    for (const auto& [rank, term] : rank_to_term) terms.push_back(term);
    term_starts.push_back(static_cast<int>(terms.size()));
  }
  const std::size_t capacity = entries.size() * 3 * precision::max_steps * sizeof(double);
  outgoing_ = MessageBuffer("halo outgoing", capacity);
  incoming_ = MessageBuffer("halo incoming", capacity);
  last_incoming_ = MessageBuffer("halo incoming", capacity);
  plan_ = {precision::upload("halo entries", entries),
           precision::upload("halo message starts", message_starts_),
           precision::upload("halo term starts", term_starts),
           precision::upload("halo terms", terms),
           outgoing_.for_kernels(),
           incoming_.for_kernels()};
  requests_.resize(2 * neighbours_.size());
}

template <class Real>
void Halo::begin(const Values<Real>& values, Format wire) {
  constexpr int tag = 2;
  note(Event::halo_begin);
  if (neighbours_.empty()) return;
  const Phase phase("halo");
  with_wire_type(wire, [&]<class Wire>(Wire) {
    const auto start = [&](int m) {
      return sizeof(Wire) * Layout<Wire>{values.vectors}.start(m, message_starts_[m]);
    };
    const auto size = [&](int m) { return static_cast<int>(start(m + 1) - start(m)); };
    const auto count = static_cast<int>(neighbours_.size());
    std::swap(incoming_, last_incoming_);
    plan_.incoming = incoming_.for_kernels();
    for (int m = 0; m < count; ++m) {
      MPI_Irecv(incoming_.for_mpi() + start(m), size(m), MPI_BYTE, neighbours_[m], tag, comm_.handle(),
                &requests_[2 * m]);
    }
    pack_messages<Wire>(plan_, values);
    outgoing_.hand_to_mpi(start(count));
    for (int m = 0; m < count; ++m) {
      MPI_Isend(outgoing_.for_mpi() + start(m), size(m), MPI_BYTE, neighbours_[m], tag, comm_.handle(),
                &requests_[2 * m + 1]);
      count_halo(size(m));
    }
  });
}

template <class Real>
void Halo::end(const Values<Real>& values, Format wire) {
  note(Event::halo_end);
  if (neighbours_.empty()) return;
  const Phase phase("halo");
  {
    const Wait wait;
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }
  with_wire_type(wire, [&]<class Wire>(Wire) {
    const Layout<Wire> layout{values.vectors};
    incoming_.hand_to_kernels(sizeof(Wire) * layout.start(neighbours_.size(), message_starts_.back()));
    add_messages<Wire>(plan_, values);
  });
}

template void Halo::begin(const Values<float>&, Format);
template void Halo::begin(const Values<double>&, Format);
template void Halo::end(const Values<float>&, Format);
template void Halo::end(const Values<double>&, Format);

}  // namespace kaname::parallel
