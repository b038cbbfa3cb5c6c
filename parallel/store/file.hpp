#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "parallel/communicator.hpp"

namespace kaname::store {

template <class T>
concept Number = std::same_as<T, double> || std::same_as<T, float> || std::same_as<T, std::int32_t> ||
    std::same_as<T, std::int64_t>;

/// What a file holds, stored as its attributes `kind` and `format_version`.
struct Format {
  std::string kind;
  int version = 1;
};

/// An HDF5 file that a group of ranks writes or reads.
///
/// Every function is collective, the destructor too, and takes the same arguments on all ranks apart from
/// their rows. A failure throws on all ranks: OutputError in a file being written, InputError in one being
/// read. Datasets and attributes are named by paths such as "snapshots/3/velocity", whose groups are made as
/// needed; the attribute "a/b" is "b" on the group or dataset "a". A table of one column is a 1D dataset.
class File {
 public:
  /// Starts a file under a temporary name. Until it is flushed or committed, `path` is left untouched.
  static File create(const parallel::Communicator& comm, const std::filesystem::path& path,
                     const Format& format);

  /// Opens a file to read. Refuses another kind or a newer version. Reads refuse data kept in other files.
  static File open(const parallel::Communicator& comm, const std::filesystem::path& path,
                   const Format& format);

  File(File&&) noexcept;
  File& operator=(File&&) noexcept;
  ~File();

  /// Writes a new table: the rows of rank 0, then those of rank 1, and so on. A rank may have none.
  template <Number T>
  void write(const std::string& name, std::span<const T> values, int columns = 1);
  template <Number T>
  void write(const std::string& name, const std::vector<T>& values, int columns = 1) {
    write(name, std::span<const T>(values), columns);
  }
  void write_texts(const std::string& name, const std::vector<std::string>& texts);

  /// Sets or replaces an attribute.
  template <Number T>
  void set_attribute(const std::string& name, T value);
  void set_attribute(const std::string& name, const std::string& text);

  /// Makes all that was written so far a whole file on disk, under its final name. Writing may go on.
  void flush();

  /// Flushes and closes. Nothing but the destructor may follow.
  void commit();

  /// Whether a group or dataset exists.
  bool contains(const std::string& name) const;

  /// The length of a table in a file that was opened to read.
  std::int64_t rows(const std::string& name) const;

  /// Reads `count` rows from `first` on, which may differ by rank, of a table that must have `columns`.
  template <Number T>
  std::vector<T> read_rows(const std::string& name, std::int64_t first, std::int64_t count,
                           int columns = 1) const;
  template <Number T>
  std::vector<T> read(const std::string& name, int columns = 1) const {
    return read_rows<T>(name, 0, rows(name), columns);
  }
  std::vector<std::string> read_texts(const std::string& name) const;

  bool has_attribute(const std::string& name) const;
  template <Number T>
  T attribute(const std::string& name) const;
  std::string text_attribute(const std::string& name) const;

 private:
  friend class GrowingFile;
  struct State;
  /// Goes on with a whole file that is under its temporary name.
  static File reopen(const parallel::Communicator& comm, const std::filesystem::path& path);
  explicit File(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// For a program to call before MPI starts: HDF5 crashes as it shuts down if a file could not be closed.
void forgo_shutdown();

}  // namespace kaname::store
