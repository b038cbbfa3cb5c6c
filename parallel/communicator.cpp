#include "parallel/communicator.hpp"

#include <algorithm>
#include <new>

#include "core/error.hpp"
#include "parallel/profile.hpp"

namespace kaname::parallel {
namespace {

template <class T>
void reduce_in_place(std::span<T> values, MPI_Datatype type, MPI_Op operation, MPI_Comm comm) {
  note(Event::reduction);
  const Wait wait;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, operation, comm);
}

[[noreturn]] void throw_error(ExitStatus status, const std::string& message) {
  if (status == ExitStatus::bad_input) throw InputError("{}", message);
  if (status == ExitStatus::solution_failed) throw SolutionError("{}", message);
  if (status == ExitStatus::stopped) throw ErrorOf<ExitStatus::stopped>("{}", message);
  throw OutputError("{}", message);
}

}  // namespace

std::optional<Error> error_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ExitStatus::other, "out of memory. Use more nodes or a coarser mesh.");
  } catch (const std::exception& error) {
    return Error(ExitStatus::other, error.what());
  }
}

Communicator::Communicator(MPI_Comm handle) : handle_(handle) {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

void Communicator::barrier() const { MPI_Barrier(handle_); }

void Communicator::sum(std::span<double> values) const {
  reduce_in_place(values, MPI_DOUBLE, MPI_SUM, handle_);
}

void Communicator::sum(std::span<std::int64_t> values) const {
  reduce_in_place(values, MPI_INT64_T, MPI_SUM, handle_);
}

void Communicator::max(std::span<double> values) const {
  reduce_in_place(values, MPI_DOUBLE, MPI_MAX, handle_);
}

double Communicator::sum(double value) const {
  sum(std::span(&value, 1));
  return value;
}

std::int64_t Communicator::sum(std::int64_t value) const {
  sum(std::span(&value, 1));
  return value;
}

double Communicator::max(double value) const {
  max(std::span(&value, 1));
  return value;
}

std::int64_t Communicator::offset(std::int64_t value) const {
  std::int64_t through = 0;
  MPI_Scan(&value, &through, 1, MPI_INT64_T, MPI_SUM, handle_);
  return through - value;
}

void Communicator::broadcast(std::vector<std::string>& texts, int root) const {
  std::size_t count = texts.size();
  broadcast(count, root);
  texts.resize(count);
  for (std::string& text : texts) broadcast(text, root);
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int root) const {
  constexpr std::size_t piece = std::size_t{1} << 30;
  for (std::size_t first = 0; first < bytes.size(); first += piece) {
    const auto count = static_cast<int>(std::min(piece, bytes.size() - first));
    MPI_Bcast(bytes.data() + first, count, MPI_BYTE, root, handle_);
  }
}

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine (2010): a rank enters the barrier once
// all its synchronous sends were received, so the barrier's end means that nothing is under way.
void Communicator::exchange_items(const std::map<int, std::span<const std::byte>>& parcels,
                                  std::size_t item_size,
                                  const std::function<void*(int, std::size_t)>& make_room) const {
  constexpr int tag = 1;
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(item_size), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  std::vector<MPI_Request> sends;
  for (const auto& [rank, bytes] : parcels) {
    if (bytes.empty()) continue;
    MPI_Issend(bytes.data(), static_cast<int>(bytes.size() / item_size), item, rank, tag, handle_,
               &sends.emplace_back());
  }
  MPI_Request consensus = MPI_REQUEST_NULL;
  int sent = 0;
  for (int done = 0; done == 0;) {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, handle_, &waiting, &status);
    if (waiting != 0) {
      int count = 0;
      MPI_Get_count(&status, item, &count);
      MPI_Recv(make_room(status.MPI_SOURCE, count), count, item, status.MPI_SOURCE, tag, handle_,
               MPI_STATUS_IGNORE);
    }
    if (sent != 0) {
      MPI_Test(&consensus, &done, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE);
      if (sent != 0) MPI_Ibarrier(handle_, &consensus);
    }
  }
  MPI_Type_free(&item);
  // Keeps a quick rank's next exchange away from one that is still probing for this one.
  barrier();
}

void Communicator::agree(const std::function<void()>& work) const {
  const std::optional<Error> error = error_of(work);
  ExitStatus status = error ? error->status() : ExitStatus::done;
  std::string message = error ? error->what() : "";
  const auto first = static_cast<int>(min(status == ExitStatus::done ? size_ : rank_));
  if (first == size_) return;
  broadcast(status, first);
  broadcast(message, first);
  throw_error(status, message);
}

void Communicator::on_root(const std::function<void()>& work) const {
  agree([&] {
    if (is_root()) work();
  });
}

}  // namespace kaname::parallel
