#pragma once

#include "parallel/store/archive.hpp"

namespace kaname::store {

/// An HDF5 file that gains tables as a run goes, and can be taken back to a checkpoint even if the program
/// was killed while writing it. Collective, and fails as `File` does.
///
/// HDF5 never moves a table's values, but rewrites the records between them in place. A checkpoint keeps
/// those few bytes, and putting them back gives the file as it was.
class GrowingFile {
 public:
  /// Touches no file: `begin` or a restoring `serialize` follows.
  GrowingFile(const parallel::Communicator& comm, std::filesystem::path path, Format format);

  /// Starts the file, under a name that ends in `.partial` until it is committed.
  void begin();

  /// For attributes, for tables whose rows are not nodes or elements, and to commit.
  File& file() { return file_.value(); }

  /// Writes a row for each of this rank's nodes or elements. Rows keep the order that they had on the
  /// ranks that began the file, so node numbers are only good in tables written right after `begin`.
  template <Number T>
  void write(Per per, const std::string& name, const std::vector<T>& values, int columns = 1) {
    const auto order = orders_.find(per);
    if (order == orders_.end()) return file().write(name, values, columns);
    file().write(name, order->second.route.move(std::span(values), columns), columns);
  }

  /// Restoring opens the file, committed or not, as it was when saved, once the archive is finished; it
  /// throws InputError if the file is gone or was replaced. Do not move the object after.
  void serialize(Archive& archive, const std::string& name);

  /// Opens the file that `serialize` saved under `name`, to read the tables that it had by then. One that was
  /// never committed is first taken back to the checkpoint, as it may be torn.
  File open_as_saved(Archive& archive, const std::string& name) const;

 private:
  struct Order {
    std::vector<std::int64_t> rows;  ///< In the file, of this rank's nodes or elements.
    parallel::Route route;
  };

  void serialize_order(Archive& archive, Per per, const std::string& name);

  parallel::Communicator comm_;
  std::filesystem::path path_;
  Format format_;
  std::optional<File> file_;
  std::map<Per, Order> orders_;  ///< Empty unless restored.
};

}  // namespace kaname::store
