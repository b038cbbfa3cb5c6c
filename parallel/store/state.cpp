#include "parallel/store/state.hpp"

#include <algorithm>
#include <cstring>
#include <exception>

#include "core/error.hpp"
#include "parallel/store/lost_writes.hpp"

namespace kaname::store {
namespace {

/// Sets HDF5's global options as the store needs them, and gives the program its own back.
class StoreOptions {
 public:
  StoreOptions() {
    H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_);
    H5PLget_loading_state(&plugins_);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5PLset_loading_state(0);  // A file must not make the program load a filter's code.
  }
  StoreOptions(const StoreOptions&) = delete;
  StoreOptions& operator=(const StoreOptions&) = delete;
  ~StoreOptions() {
    H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
    H5PLset_loading_state(plugins_);
  }

 private:
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
  unsigned plugins_ = 0;
};

}  // namespace

// HDF5 arranges its shutdown at exit and, if it starts after MPI, in MPI_Finalize.
void forgo_shutdown() {
  H5dont_atexit();
  H5open();
}

hid_t checked(hid_t result) {
  if (result >= 0) return result;
  std::string cause = "HDF5 failed";
  const H5E_walk2_t keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  std::erase(cause, '\n');
  throw Failure(cause);
}

Handle make_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Locks would keep viewers from a running job's fields, and many parallel file systems have none.
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

Handle make_space(std::int64_t rows, int columns) {
  const std::array<hsize_t, 2> sizes{static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)};
  return Handle(H5Screate_simple(columns == 1 ? 1 : 2, sizes.data(), nullptr));
}

void select_rows(hid_t space, std::int64_t first, std::int64_t count, int columns) {
  const std::array<hsize_t, 2> start{static_cast<hsize_t>(first), 0};
  const std::array<hsize_t, 2> sizes{static_cast<hsize_t>(count), static_cast<hsize_t>(columns)};
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
}

std::pair<std::string, std::string> split_attribute(const std::string& path) {
  const std::size_t start = path.rfind('/') + 1;
  return {start <= 1 ? "/" : path.substr(0, start - 1), path.substr(start)};
}

bool exists(hid_t file, const std::string& path) {
  for (std::size_t end = 0; path != "/" && end < path.size();) {
    end = std::min(path.size(), path.find('/', end + 1));
    const std::string step = path.substr(0, end);
    if (checked(H5Lexists(file, step.c_str(), H5P_DEFAULT)) == 0) return false;
    H5L_info_t link{};
    checked(H5Lget_info(file, step.c_str(), &link, H5P_DEFAULT));
    if (link.type != H5L_TYPE_HARD) throw Failure("it is a link to another place, which is never followed");
  }
  return true;
}

void File::State::attempt(const std::string& item, const std::function<void()>& work) {
  comm.agree([&] {
    if (!openers.include_this_rank()) return;
    try {
      const StoreOptions options;
      LostWrites lost;
      work();
      if (lost.error != 0)
        throw Failure(fmt::format("{} on rank {}", std::strerror(lost.error), comm.rank()));
    } catch (const Failure& failure) {
      const std::string subject = item.empty() ? "" : fmt::format("\"{}\" ", item);
      if (writing) {
        throw OutputError("{}: {}cannot be written: {}. Free some space or choose another place.",
                          path.string(), subject, failure.what());
      }
      throw InputError(
          "{}: {}cannot be read: {}. The file is damaged or was not written by kaname; make it again.",
          path.string(), subject, failure.what());
    }
  });
}

// Closing is collective, but an exception may be this rank's alone.
File::State::~State() {
  if (writing && comm.size() > 1 && std::uncaught_exceptions() > 0) file.release();
  const StoreOptions options;
  LostWrites lost;
  file = {};
}

File::File(std::unique_ptr<State> state) : state_(std::move(state)) {}
File::File(File&&) noexcept = default;
File& File::operator=(File&&) noexcept = default;
File::~File() = default;

}  // namespace kaname::store
