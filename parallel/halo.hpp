#pragma once

#include <concepts>
#include <vector>

#include "parallel/communicator.hpp"
#include "parallel/message_buffer.hpp"
#include "precision/field.hpp"
#include "precision/format.hpp"
#include "precision/scalars.hpp"

namespace kaname::parallel {

/// Completes the sums at nodes that several ranks hold. Every rank adds the same rounded contributions,
/// its own among them, in rank order, so all copies of a node end with the same bits.
class Halo {
 public:
  /// `shared` lists, for each neighbour, the common nodes in an order that the two agree on.
  Halo(const Communicator& comm, const PerRank<int>& shared);

  /// Exchanges in the format `wire` (fp64, fp32, or fp16 with one scale a message) while `overlap` runs,
  /// which must leave the shared nodes of `sums` and this halo alone. Collective.
  template <class Real, int W>
  void sum(const precision::PerColumn<precision::Sums<Real, W>>& sums, precision::Format wire,
           std::invocable auto&& overlap) {
    Values<Real> values{.vectors = sums.count * W, .stride = 4 * W};
    for (int v = 0; v < values.vectors; ++v) values.first[v] = sums[v / W].at(v % W);
    begin(values, wire);
    overlap();
    end(values, wire);
  }

  template <class Real, int W>
  void sum(const precision::Sums<Real, W>& sums, precision::Format wire = precision::Format::fp64) {
    sum(precision::PerColumn<precision::Sums<Real, W>>{{sums}, 1}, wire, [] {});
  }

  /// The vectors of one exchange.
  template <class Real>
  struct Values {
    Real* first[precision::max_steps]{};
    int vectors = 0;
    int stride = 0;
    KANAME_INLINE Real* at(std::ptrdiff_t node, int vector) const { return first[vector] + stride * node; }
  };

  /// A node's place in the messages.
  struct Entry {
    int node = 0;
    int message = 0;
  };

  /// What kernels need to fill and read the messages, which lie end to end.
  struct Plan {
    precision::Array<Entry> entries;
    precision::Array<int> message_starts;  ///< In entries.
    precision::Array<int> term_starts;     ///< For each shared node, into `terms`.
    precision::Array<int> terms;           ///< Entries in rank order; for this rank's own, ~entry.
    precision::Array<unsigned char> outgoing;
    precision::Array<unsigned char> incoming;
    precision::Scalars<float> largest;  ///< Of the values in scaled messages.
  };

 private:
  template <class Real>
  void begin(const Values<Real>& values, precision::Format wire);
  template <class Real>
  void end(const Values<Real>& values, precision::Format wire);

  Communicator comm_;
  std::vector<int> neighbours_;
  std::vector<int> message_starts_{0};
  Plan plan_;
  MessageBuffer outgoing_;
  MessageBuffer incoming_;
  MessageBuffer last_incoming_;  ///< A GPU may still be adding it when the next receives are posted.
  std::vector<MPI_Request> requests_;
};

}  // namespace kaname::parallel
