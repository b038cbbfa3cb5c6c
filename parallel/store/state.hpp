#pragma once

// What the reading and the writing half of File share. Not for use outside this folder.

#include <hdf5.h>

#include <optional>
#include <stdexcept>
#include <utility>

#include "parallel/store/file.hpp"
#include "parallel/store/openers.hpp"
#include "parallel/store/partial_file.hpp"

namespace kaname::store {

/// Says what is wrong, for `File::State::attempt` to add the file and the remedy.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns the result of an HDF5 call, or throws its Failure if it is negative.
hid_t checked(hid_t result);

/// Owns the identifier that an HDF5 call returned. Throws Failure if the call failed.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

template <Number T>
hid_t type_of() {
  if (std::same_as<T, double>) return H5T_NATIVE_DOUBLE;
  if (std::same_as<T, float>) return H5T_NATIVE_FLOAT;
  return sizeof(T) == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

/// The properties with which every file is opened.
Handle make_access();

/// The space of a table.
Handle make_space(std::int64_t rows, int columns);

/// Selects rows of a table's space.
void select_rows(hid_t space, std::int64_t first, std::int64_t count, int columns);

/// An attribute's path as its owner and its own name.
std::pair<std::string, std::string> split_attribute(const std::string& path);

/// Whether a path exists. Throws Failure if it leads through a link to another place.
bool exists(hid_t file, const std::string& path);

struct File::State {
  parallel::Communicator comm;
  std::filesystem::path path;
  bool writing = false;
  Openers openers{comm};
  std::optional<PartialFile> disk;  ///< On the root, while writing.
  Handle file;
  std::vector<std::int64_t> bounds;  ///< Where the values of each table that was written start and end.

  ~State();

  /// Runs `work` on the ranks that open the file, and turns a Failure on any into the user's error on all.
  void attempt(const std::string& item, const std::function<void()>& work);

  /// As `attempt`, and gives all ranks what their opener found.
  template <class Work>
  auto find(const std::string& item, const Work& work) {
    decltype(work()) found{};
    attempt(item, [&] { found = work(); });
    openers.team().broadcast(found);
    return found;
  }

  /// Creates or opens the file under its temporary name, to write. Collective.
  void start(PartialFile::Start how);

  /// Makes the file whole on disk. Collective.
  void flush();

  /// Claims room on disk. Collective.
  void reserve(std::int64_t bytes);

  /// Makes a table of `total` rows, and writes this rank's `count` rows from `first` on.
  void write_table(const std::string& name, hid_t type, const void* values, std::int64_t first,
                   std::int64_t count, std::int64_t total, int columns);
  void write_attribute(const std::string& name, hid_t type, const void* value);

  /// As `attempt`, for work that puts bytes on the disk.
  void transfer(const std::string& item, const std::function<void()>& work);
};

}  // namespace kaname::store
