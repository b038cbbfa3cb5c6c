#include "ann/grid.hpp"

#include <deque>
#include <numbers>

#include "core/random.hpp"
#include "parallel/group.hpp"
#include "parallel/profile.hpp"

namespace kaname::ann {
namespace {

using Eigen::Index;
using parallel::Communicator;

constexpr int layer_count = 3;

Matrix sums_of(const Matrix& layer, const Matrix& inputs) {
  return (layer.leftCols(inputs.rows()) * inputs).colwise() + layer.col(inputs.rows());
}

Matrix softsign_of(const Matrix& sums) { return sums.array() / (1 + sums.array().abs()); }

std::span<double> values_of(Matrix& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.size())};
}

/// One of some nearly equal stretches.
struct Stretch {
  Stretch(Index whole, int part, int parts)
      : first(whole * part / parts), size(whole * (part + 1) / parts - first) {}
  Index first, size;
};

/// Tensor ranks are neighbours, since they talk the most.
struct Seat {
  Seat(const Grid& grid, int rank)
      : tensor(rank % grid.tensor),
        stage(rank / grid.tensor % grid.pipeline),
        data(rank / (grid.tensor * grid.pipeline)) {}

  bool holds(const Grid& grid, int layer) const {
    const int last = grid.pipeline - 1;
    return stage == (layer + 1 == layer_count ? last : layer * last / (layer_count - 1));
  }

  int tensor, stage, data;
};

/// What the root tells the others before each training. One with no samples ends their service.
struct Order {
  Lesson lesson;
  Index samples = 0;
  std::array<Index, layer_count + 1> widths{};
};

/// A rank's units of one layer.
class Shard {
 public:
  Shard(const Order& order, int layer, Stretch own)
      : layer(layer),
        units(own),
        weights(Matrix::Zero(own.size, order.widths[layer] + 1)),
        gradient(weights),
        mean_(weights),
        square_(weights) {
    const double reach = std::sqrt(3.0 / static_cast<double>(order.widths[layer]));
    for (Index unit = 0; layer + 1 < layer_count && unit < units.size; ++unit) {
      Random random(order.lesson.seed, layer_count * (units.first + unit) + layer);
      for (Index k = 0; k + 1 < weights.cols(); ++k) weights(unit, k) = random.uniform(-reach, reach);
    }
  }

  void step(const Lesson& lesson, int number) {
    constexpr double first_memory = 0.9, second_memory = 0.99;
    const double rate = lesson.rate * (1 + std::cos(std::numbers::pi * number / lesson.steps)) / 2;
    const double gain =
        rate * std::sqrt(1 - std::pow(second_memory, number + 1)) / (1 - std::pow(first_memory, number + 1));
    mean_ = first_memory * mean_ + (1 - first_memory) * gradient;
    square_ = second_memory * square_ + (1 - second_memory) * gradient.cwiseAbs2();
    weights =
        (1 - rate * lesson.decay) * weights.array() - gain * mean_.array() / (square_.array() + 1e-14).sqrt();
    gradient.setZero();
  }

  int layer;
  Stretch units;
  Matrix weights, gradient;

 private:
  Matrix mean_, square_;
};

/// One rank's part in one training.
class Worker {
 public:
  Worker(const Grid& grid, const Seat& seat, const std::array<Communicator, 3>& axes, const Order& order)
      : grid_(grid), seat_(seat), data_(axes[0]), tensor_(axes[1]), pipeline_(axes[2]), order_(order) {
    for (int layer = 0; layer < layer_count; ++layer) {
      if (seat.holds(grid, layer))
        shards.emplace_back(order, layer, Stretch(order.widths[layer + 1], seat.tensor, grid.tensor));
    }
  }

  /// `targets` are those of this rank's outputs.
  void train(const Matrix& inputs, const Matrix& targets) {
    const Lesson& lesson = order_.lesson;
    const int parts = grid_.pipeline > 1 ? 2 * grid_.pipeline : 1, ahead = grid_.pipeline - 1 - seat_.stage;
    const Stretch own(lesson.batch, seat_.data, grid_.data);
    for (int step = 0; step < lesson.steps; ++step) {
      Random random(~lesson.seed, step);
      std::vector<Index> batch(lesson.batch);
      for (Index& sample : batch) sample = random.below(order_.samples);
      const auto samples_of = [&](int part) {
        const Stretch micro(own.size, part, parts);
        return std::vector(batch.begin() + own.first + micro.first,
                           batch.begin() + own.first + micro.first + micro.size);
      };
      // Once the pipeline is full, one pass forward alternates with one backward.
      for (int turn = 0; turn < parts + ahead; ++turn) {
        if (turn < parts) forward(inputs, samples_of(turn));
        if (turn >= ahead) backward(targets, samples_of(turn - ahead));
      }
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
      requests_.clear();
      sent_.clear();
      for (Shard& shard : shards) {
        if (grid_.data > 1) data_.sum(values_of(shard.gradient));
        shard.step(lesson, step);
      }
    }
  }

  std::vector<Shard> shards;

 private:
  bool is_last() const { return seat_.stage + 1 == grid_.pipeline; }

  void send(Matrix matrix, int stage) {
    const Matrix& kept = sent_.emplace_back(std::move(matrix));
    MPI_Isend(kept.data(), static_cast<int>(kept.size()), MPI_DOUBLE, stage, 0, pipeline_.handle(),
              &requests_.emplace_back());
  }

  Matrix receive(int stage, Index columns) const {
    MPI_Status status;
    int count = 0;
    MPI_Probe(stage, 0, pipeline_.handle(), &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    Matrix matrix(count / columns, columns);
    MPI_Recv(matrix.data(), count, MPI_DOUBLE, stage, 0, pipeline_.handle(), MPI_STATUS_IGNORE);
    return matrix;
  }

  /// Keeps what went into each layer, and what came out of the last. Hidden units are gathered, and outputs
  /// not.
  void forward(const Matrix& inputs, const std::vector<Index>& samples) {
    if (samples.empty()) return;
    std::vector<Matrix>& trail = trails_.emplace_back();
    trail.push_back(seat_.stage == 0 ? inputs(Eigen::all, samples)
                                     : receive(seat_.stage - 1, std::ssize(samples)));
    for (const Shard& shard : shards) {
      Matrix sums = sums_of(shard.weights, trail.back());
      if (shard.layer + 1 == layer_count) return trail.push_back(std::move(sums));
      Matrix& whole = trail.emplace_back(Matrix::Zero(order_.widths[shard.layer + 1], sums.cols()));
      whole.middleRows(shard.units.first, shard.units.size) = softsign_of(sums);
      if (grid_.tensor > 1) tensor_.sum(values_of(whole));
    }
    send(trail.back(), seat_.stage + 1);
  }

  void backward(const Matrix& targets, const std::vector<Index>& samples) {
    if (samples.empty()) return;
    const std::vector<Matrix>& trail = trails_.front();
    Matrix slope = is_last() ? Matrix((trail.back() - targets(Eigen::all, samples)) / order_.lesson.batch)
                             : receive(seat_.stage + 1, std::ssize(samples));
    for (std::size_t k = shards.size(); k-- > 0;) {
      Shard& shard = shards[k];
      const auto own = [&](const Matrix& whole) {
        return whole.middleRows(shard.units.first, shard.units.size).array();
      };
      if (shard.layer + 1 < layer_count) slope = Matrix(own(slope) * (1 - own(trail[k + 1]).abs()).square());
      const Index width = trail[k].rows();
      shard.gradient.leftCols(width).noalias() += slope * trail[k].transpose();
      shard.gradient.col(width) += slope.rowwise().sum();
      if (shard.layer == 0) break;
      slope = shard.weights.leftCols(width).transpose() * slope;
      if (grid_.tensor > 1) tensor_.sum(values_of(slope));
    }
    if (seat_.stage > 0) send(std::move(slope), seat_.stage - 1);
    trails_.pop_front();
  }

  Grid grid_;
  Seat seat_;
  Communicator data_, tensor_, pipeline_;
  Order order_;
  std::deque<std::vector<Matrix>> trails_;
  std::deque<Matrix> sent_;
  std::vector<MPI_Request> requests_;
};

class Crew {
 public:
  Crew(const Communicator& comm, const Grid& grid)
      : comm_(comm),
        grid_(grid),
        seat_(grid, comm.rank()),
        data_(comm, seat_.stage * grid.tensor + seat_.tensor),
        tensor_(comm, seat_.data * grid.pipeline + seat_.stage),
        pipeline_(comm, seat_.data * grid.tensor + seat_.tensor) {}

  /// The root has the matrices, and gets the result.
  Trained train(const Order& order, Matrix inputs, const Matrix& targets) const {
    const double start = parallel::now();
    std::vector<double> all(inputs.data(), inputs.data() + inputs.size());
    comm_.broadcast(all);
    inputs = Eigen::Map<Matrix>(all.data(), order.widths[0], order.samples);
    Worker worker(grid_, seat_, {data_.comm(), tensor_.comm(), pipeline_.comm()}, order);
    worker.train(inputs, own_targets(order, targets));
    Trained trained = gathered(order, worker.shards);
    trained.seconds = parallel::now() - start;
    return trained;
  }

 private:
  Matrix own_targets(const Order& order, const Matrix& targets) const {
    parallel::PerRank<double> mail;
    for (int rank = 0; comm_.is_root() && rank < comm_.size(); ++rank) {
      const Seat seat(grid_, rank);
      if (!seat.holds(grid_, layer_count - 1)) continue;
      const Stretch units(targets.rows(), seat.tensor, grid_.tensor);
      const Matrix theirs = targets.middleRows(units.first, units.size);
      mail[rank].assign(theirs.data(), theirs.data() + theirs.size());
    }
    std::vector<double> own = std::move(comm_.exchange(mail)[0]);
    return Eigen::Map<Matrix>(own.data(), std::ssize(own) / order.samples, order.samples);
  }

  Trained gathered(const Order& order, const std::vector<Shard>& shards) const {
    parallel::PerRank<double> mail;
    Trained trained{.held = std::vector<std::int64_t>(comm_.size())};
    for (const Shard& shard : shards) {
      trained.held[comm_.rank()] += shard.weights.size();
      if (seat_.data == 0)
        mail[0].insert(mail[0].end(), shard.weights.data(), shard.weights.data() + shard.weights.size());
    }
    comm_.sum(std::span(trained.held));
    for (int layer = 0; comm_.is_root() && layer < layer_count; ++layer)
      trained.layers.emplace_back(order.widths[layer + 1], order.widths[layer] + 1);
    for (const auto& [rank, values] : comm_.exchange(mail)) {
      const Seat seat(grid_, rank);
      const double* next = values.data();
      for (int layer = 0; layer < layer_count; ++layer) {
        if (!seat.holds(grid_, layer)) continue;
        Matrix& whole = trained.layers[layer];
        const Stretch units(whole.rows(), seat.tensor, grid_.tensor);
        whole.middleRows(units.first, units.size) = Eigen::Map<const Matrix>(next, units.size, whole.cols());
        next += units.size * whole.cols();
      }
    }
    return trained;
  }

  Communicator comm_;
  Grid grid_;
  Seat seat_;
  parallel::Group data_, tensor_, pipeline_;
};

}  // namespace

Matrix outputs_of(const Layers& layers, const Matrix& inputs) {
  Matrix values = sums_of(layers.front(), inputs);
  for (std::size_t k = 1; k < layers.size(); ++k) values = sums_of(layers[k], softsign_of(values));
  return values;
}

void with_trainer(const Communicator& comm, const Grid& grid,
                  const std::function<void(const Trainer&)>& work) {
  const Crew crew(comm, grid);
  std::optional<Error> error;
  Order order;
  if (comm.is_root()) {
    error = parallel::error_of([&] {
      work([&](const Matrix& inputs, const Matrix& targets, const Lesson& lesson) {
        Order own{lesson, inputs.cols(), {inputs.rows(), lesson.hidden[0], lesson.hidden[1], targets.rows()}};
        comm.broadcast(own);
        return crew.train(own, inputs, targets);
      });
    });
  }
  for (comm.broadcast(order); order.samples > 0; comm.broadcast(order)) crew.train(order, {}, {});
  comm.agree([&] {
    if (error) throw Error(*error);
  });
}

}  // namespace kaname::ann
