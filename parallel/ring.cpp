#include "parallel/ring.hpp"

#include <algorithm>
#include <cassert>

#include "parallel/profile.hpp"

namespace kaname::parallel {
namespace {

/// The values that go round one way. In turn t, a rank passes on piece t and receives piece t + 1, which
/// is added to on the first lap and is complete on the second.
class Lane {
 public:
  Lane(const Communicator& comm, int direction, std::span<double> values,
       std::array<std::vector<double>, 2>& buffers)
      : comm_(comm), direction_(direction), values_(values), buffers_(buffers) {}

  void expect(int turn) {
    assert(piece(turn + 1).size() <= buffers_[turn % 2].size());
    MPI_Irecv(buffers_[turn % 2].data(), static_cast<int>(piece(turn + 1).size()), MPI_DOUBLE,
              wrap(comm_.rank() - direction_), tag(), comm_.handle(), &receives_[turn % 2]);
  }

  void send(int turn) {
    MPI_Isend(piece(turn).data(), static_cast<int>(piece(turn).size()), MPI_DOUBLE,
              wrap(comm_.rank() + direction_), tag(), comm_.handle(), &send_);
  }

  void finish(int turn) {
    MPI_Wait(&receives_[turn % 2], MPI_STATUS_IGNORE);
    const std::span<double> mine = piece(turn + 1);
    const std::span<const double> arrived(buffers_[turn % 2].data(), mine.size());
    if (turn < comm_.size() - 1) {
      std::ranges::transform(mine, arrived, mine.begin(), std::plus());
    } else {
      std::ranges::copy(arrived, mine.begin());
    }
    MPI_Wait(&send_, MPI_STATUS_IGNORE);
  }

 private:
  int tag() const { return direction_ > 0 ? 4 : 5; }
  int wrap(int place) const { return (place + 2 * comm_.size()) % comm_.size(); }

  std::span<double> piece(int turn) const {
    const std::size_t index = wrap(comm_.rank() - direction_ * turn);
    const std::size_t first = values_.size() * index / comm_.size();
    return values_.subspan(first, values_.size() * (index + 1) / comm_.size() - first);
  }

  const Communicator& comm_;
  int direction_;
  std::span<double> values_;
  std::array<std::vector<double>, 2>& buffers_;
  std::array<MPI_Request, 2> receives_{};
  MPI_Request send_{};
};

}  // namespace

Ring::Ring(const Communicator& comm, std::size_t capacity) : comm_(comm) {
  for (auto& pair : buffers_) pair.fill(std::vector<double>(capacity / 2 / comm.size() + 1));
}

void Ring::sum(std::span<double> values) {
  if (comm_.size() == 1) return;
  const Wait wait;
  const std::size_t half = values.size() / 2;
  std::array lanes{Lane(comm_, 1, values.first(half), buffers_[0]),
                   Lane(comm_, -1, values.subspan(half), buffers_[1])};
  const int turns = 2 * (comm_.size() - 1);
  for (Lane& lane : lanes) lane.expect(0);
  for (int turn = 0; turn < turns; ++turn) {
    for (Lane& lane : lanes) {
      lane.send(turn);
      if (turn + 1 < turns) lane.expect(turn + 1);
    }
    for (Lane& lane : lanes) lane.finish(turn);
  }
}

}  // namespace kaname::parallel
