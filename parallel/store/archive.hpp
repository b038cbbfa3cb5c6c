#pragma once

#include <functional>
#include <map>
#include <optional>

#include "parallel/route.hpp"
#include "parallel/store/file.hpp"

namespace kaname::store {

/// What a table has a row for: the nodes that a rank owns, in its slab's order, or its elements.
enum class Per { node, element };

/// A checkpoint's file, being saved or being restored on any number of ranks.
///
/// Whatever outlives a step has one function `serialize(Archive&)` that names its values, and so does both:
/// each call here stores its argument when saving, and overwrites it when restoring. Names are paths such as
/// "peaks/velocity". Every table has a checksum. Collective, and fails as `File` does.
class Archive {
 public:
  /// Nothing is at `path` until `finish`.
  static Archive save(const parallel::Communicator& comm, const std::filesystem::path& path,
                      const Format& format);

  /// Throws InputError if any table is damaged.
  static Archive restore(const parallel::Communicator& comm, const std::filesystem::path& path,
                         const Format& format);

  bool restoring() const { return restoring_; }

  /// Values that are saved from the root and restored on all ranks. Lists get the saved length.
  template <Number T>
  void common(const std::string& name, std::vector<T>& values);
  template <Number T>
  void common(const std::string& name, T& value) {
    std::vector<T> list{value};
    common(name, list);
    value = list.at(0);
  }
  void common(const std::string& name, std::vector<std::string>& texts);

  /// Says which nodes or elements this rank has. No key is on two ranks.
  void define(Per per, std::span<const parallel::Key> keys);
  std::size_t count(Per per) const { return items_.at(per).count; }

  /// A row of `columns` values for each of this rank's nodes or elements.
  template <Number T>
  void rows(Per per, const std::string& name, std::vector<T>& values, int columns = 1);

  /// The same for other things, with keys of their own that do not depend on the number of ranks.
  template <Number T>
  void rows(std::span<const parallel::Key> keys, const std::string& name, std::vector<T>& values,
            int columns = 1);

  /// Whether a file that is being restored has a table, as one from an earlier release may not.
  bool contains(const std::string& name) const { return file_.contains(name); }

  /// This rank's block of a table's rows, as `Blocks` deals them, for a reader that does not know its keys
  /// yet.
  template <Number T>
  std::vector<T> read_share(const std::string& name, int columns) const;

  /// Leaves work to `finish`, so that a restoring that fails has changed no file.
  void defer(std::function<void()> work) { deferred_.push_back(std::move(work)); }

  /// Gives a saved file its name, or does the deferred work.
  void finish();

 private:
  struct Items {
    std::size_t count = 0;
    std::optional<parallel::Route> route;  ///< From the file's rows, when restoring.
    std::size_t held = 0;                  ///< How many of those this rank reads.
  };

  Archive(const parallel::Communicator& comm, File file, bool restoring);
  Items serialize_keys(const std::string& name, std::span<const parallel::Key> keys);
  template <Number T>
  void serialize_rows(const Items& items, const std::string& name, std::vector<T>& values, int columns);
  template <Number T>
  void write(const std::string& name, std::span<const T> values, int columns);
  std::string describe_stored(const std::string& entry) const;

  parallel::Communicator comm_;
  File file_;
  bool restoring_;
  std::map<Per, Items> items_;
  std::vector<std::string> contents_;  ///< Each table's type, columns, checksum and name.
  std::vector<std::function<void()>> deferred_;
};

}  // namespace kaname::store
