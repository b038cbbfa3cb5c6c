#include "parallel/store/growing_file.hpp"

#include <cstring>
#include <numeric>

#include "parallel/store/checksum.hpp"
#include "parallel/store/plain_file.hpp"
#include "parallel/store/state.hpp"

namespace kaname::store {
namespace {

/// What tells a flushed file from its later states. On the root.
struct Mark {
  std::int64_t length = 0;
  std::vector<std::int64_t> bounds;   ///< Where each table's values start and end, ascending.
  std::vector<std::int64_t> records;  ///< The bytes outside those, padded to whole numbers.
  std::int64_t checksum = 0;          ///< Of the first and last values of each table.

  void serialize(Archive& archive, const std::string& name) {
    archive.common(name + "/length", length);
    archive.common(name + "/bounds", bounds);
    archive.common(name + "/records", records);
    archive.common(name + "/checksum", checksum);
  }

  void for_gaps(const std::function<void(std::int64_t first, std::int64_t count)>& visit) const {
    for (std::size_t k = 0; k <= bounds.size(); k += 2) {
      const std::int64_t first = k == 0 ? 0 : bounds[k - 1];
      visit(first, (k < bounds.size() ? bounds[k] : length) - first);
    }
  }

  std::int64_t sample(const PlainFile& file) const {
    std::int64_t sum = 1;
    for (std::size_t k = 0; k < bounds.size(); k += 2) {
      const std::int64_t count = std::min<std::int64_t>(bounds[k + 1] - bounds[k], 4096);
      sum = extend_checksum(sum, file.read(bounds[k], count) + file.read(bounds[k + 1] - count, count));
    }
    return sum;
  }

  std::filesystem::path find(const std::filesystem::path& path) const {
    return find_grown(path, [&](const PlainFile& file) { return sample(file) == checksum; });
  }

  void take(const PlainFile& file) {
    std::string bytes;
    for_gaps([&](std::int64_t first, std::int64_t count) { bytes += file.read(first, count); });
    records.resize(bytes.size() / sizeof(std::int64_t) + 1);
    std::memcpy(records.data(), bytes.data(), bytes.size());
    checksum = sample(file);
  }

  void put_back(const PlainFile& file) const {
    std::string_view bytes(reinterpret_cast<const char*>(records.data()),
                           records.size() * sizeof(std::int64_t));
    file.resize(length);
    for_gaps([&](std::int64_t first, std::int64_t count) {
      file.write(first, bytes.substr(0, count));
      bytes = bytes.substr(count);
    });
    file.sync();
  }
};

/// The numbers of this rank's `count` rows, in a table that has those of each rank in turn. Collective.
std::vector<std::int64_t> rows_in_turn(const parallel::Communicator& comm, std::int64_t count) {
  std::vector<std::int64_t> rows(count);
  std::iota(rows.begin(), rows.end(), comm.offset(count));
  return rows;
}

}  // namespace

GrowingFile::GrowingFile(const parallel::Communicator& comm, std::filesystem::path path, Format format)
    : comm_(comm), path_(std::move(path)), format_(std::move(format)) {}

void GrowingFile::begin() { file_ = File::create(comm_, path_, format_); }

void GrowingFile::serialize(Archive& archive, const std::string& name) {
  serialize_order(archive, Per::node, name + "/node_rows");
  serialize_order(archive, Per::element, name + "/element_rows");
  const std::filesystem::path temporary = PartialFile::temporary_name(path_);
  Mark mark;
  if (!archive.restoring()) {
    File::State& state = *file().state_;
    state.flush();
    comm_.on_root([&] {
      if (state.disk) mark.length = state.disk->keep();
      mark.bounds = state.bounds;
      std::ranges::sort(mark.bounds);
      mark.take(PlainFile(temporary));
    });
  }
  mark.serialize(archive, name);
  if (!archive.restoring()) return;

  std::filesystem::path place;
  comm_.on_root([&] { place = mark.find(path_); });
  archive.defer([this, mark, place, temporary] {
    comm_.on_root([&] {
      move_file(place, temporary);
      mark.put_back(PlainFile(temporary));
    });
    file_ = File::reopen(comm_, path_);
    file().state_->bounds = mark.bounds;
  });
}

File GrowingFile::open_as_saved(Archive& archive, const std::string& name) const {
  Mark mark;
  mark.serialize(archive, name);
  std::string place;
  comm_.on_root([&] {
    place = mark.find(path_);
    if (place != path_) mark.put_back(PlainFile(place));
  });
  comm_.broadcast(place);
  return File::open(comm_, place, format_);
}

void GrowingFile::serialize_order(Archive& archive, Per per, const std::string& name) {
  const std::vector<std::int64_t> in_turn =
      rows_in_turn(comm_, static_cast<std::int64_t>(archive.count(per)));
  std::vector<std::int64_t> rows = orders_.contains(per) ? orders_.at(per).rows : in_turn;
  archive.rows(per, name, rows);
  if (!archive.restoring()) return;
  orders_.insert_or_assign(per, Order{rows, parallel::Route(comm_, rows, in_turn)});
}

}  // namespace kaname::store
