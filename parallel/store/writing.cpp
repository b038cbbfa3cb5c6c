#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "parallel/numbering.hpp"
#include "parallel/store/state.hpp"

namespace kaname::store {
namespace {

Handle make_groups_as_needed() {
  Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  return links;
}

/// Of a fixed length, since HDF5 cannot write others in parallel.
Handle make_text_type(std::size_t length) {
  Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, length + 1));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

}  // namespace

void File::State::reserve(std::int64_t bytes) {
  comm.on_root([&] {
    if (disk) disk->reserve(bytes);
  });
}

void File::State::transfer(const std::string& item, const std::function<void()>& work) {
  try {
    attempt(item, work);
  } catch (const Error&) {
    file.release();  // Closing would write again, and ranks that fail at it leave the others waiting.
    throw;
  }
}

void File::State::write_table(const std::string& name, hid_t type, const void* values, std::int64_t first,
                              std::int64_t count, std::int64_t total, int columns) {
  const std::int64_t bytes = total * columns * static_cast<std::int64_t>(H5Tget_size(type));
  reserve(bytes);
  const Handle space = make_space(total, columns);
  Handle dataset;
  attempt(name, [&] {
    const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_fill_time(layout, H5D_FILL_TIME_NEVER));
    checked(H5Pset_obj_track_times(layout, false));
    dataset =
        Handle(H5Dcreate2(file, name.c_str(), type, space, make_groups_as_needed(), layout, H5P_DEFAULT));
  });
  transfer(name, [&] {
    if (count == 0) return;
    select_rows(space, first, count, columns);
    checked(H5Dwrite(dataset, type, make_space(count, columns), space, H5P_DEFAULT, values));
  });
  if (total == 0 || !openers.include_this_rank()) return;
  const auto offset = static_cast<std::int64_t>(H5Dget_offset(dataset));
  bounds.insert(bounds.end(), {offset, offset + bytes});
}

void File::State::write_attribute(const std::string& name, hid_t type, const void* value) {
  reserve(static_cast<std::int64_t>(H5Tget_size(type)));
  attempt(name, [&] {
    const auto [owner_path, key] = split_attribute(name);
    const Handle owner(
        exists(file, owner_path)
            ? H5Oopen(file, owner_path.c_str(), H5P_DEFAULT)
            : H5Gcreate2(file, owner_path.c_str(), make_groups_as_needed(), H5P_DEFAULT, H5P_DEFAULT));
    if (checked(H5Aexists(owner, key.c_str())) > 0) checked(H5Adelete(owner, key.c_str()));
    const Handle attribute(
        H5Acreate2(owner, key.c_str(), type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute, type, value));
  });
}

void File::State::start(PartialFile::Start how) {
  const bool fresh = how == PartialFile::Start::empty;
  comm.on_root([&] {
    if (fresh) PartialFile(path).reserve(0);  // A trial only: HDF5 gives the room up as it empties the file.
    disk.emplace(path, how);
  });
  // MPI may hang if only some ranks can open a file.
  comm.agree([&] {
    if (!openers.include_this_rank() || std::fstream(PartialFile::temporary_name(path)).is_open()) return;
    throw OutputError(
        "{}: cannot be opened on rank {}: {}. Choose a place that all nodes share and may write.",
        path.string(), comm.rank(), std::strerror(errno));
  });
  attempt("", [&] {
    const Handle access = make_access();
    // The 1.8 format has checksums on its records, and every HDF5 in use reads it.
    checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    checked(H5Pset_sieve_buf_size(access, 0));  // So that a write fails when it is made, not at closing.
    if (openers.comm().size() > 1) checked(H5Pset_fapl_mpio(access, openers.comm().handle(), MPI_INFO_NULL));
    const std::filesystem::path name = PartialFile::temporary_name(path);
    file = Handle(fresh ? H5Fcreate(name.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)
                        : H5Fopen(name.c_str(), H5F_ACC_RDWR, access));
  });
}

void File::State::flush() {
  transfer("", [&] { checked(H5Fflush(file, H5F_SCOPE_LOCAL)); });
}

File File::reopen(const parallel::Communicator& comm, const std::filesystem::path& path) {
  File result(std::unique_ptr<State>(new State{comm, path, true}));
  result.state_->start(PartialFile::Start::as_kept);
  return result;
}

File File::create(const parallel::Communicator& comm, const std::filesystem::path& path,
                  const Format& format) {
  File result(std::unique_ptr<State>(new State{comm, path, true}));
  result.state_->start(PartialFile::Start::empty);
  result.set_attribute("kind", format.kind);
  result.set_attribute<std::int32_t>("format_version", format.version);
  return result;
}

template <Number T>
void File::write(const std::string& name, std::span<const T> values, int columns) {
  std::vector<T> of_team;
  if (const parallel::Communicator team = state_->openers.team(); team.size() > 1) {
    of_team = parallel::concatenate(team.exchange(parallel::PerRank<T>{{0, {values.begin(), values.end()}}}));
    values = of_team;
  }
  const std::int64_t count = std::ssize(values) / columns;
  const std::int64_t first = state_->comm.offset(count);
  state_->write_table(name, type_of<T>(), values.data(), first, count, state_->comm.sum(count), columns);
}

void File::write_texts(const std::string& name, const std::vector<std::string>& texts) {
  std::size_t longest = 0;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(longest + 1 - text.size(), '\0');
  const std::int64_t total = std::ssize(texts);
  state_->write_table(name, make_text_type(longest), padded.data(), 0, state_->comm.is_root() ? total : 0,
                      total, 1);
}

template <Number T>
void File::set_attribute(const std::string& name, T value) {
  state_->write_attribute(name, type_of<T>(), &value);
}

void File::set_attribute(const std::string& name, const std::string& text) {
  state_->write_attribute(name, make_text_type(text.size()), text.c_str());
}

void File::flush() {
  state_->flush();
  state_->comm.on_root([&] {
    if (state_->disk) state_->disk->publish();
  });
}

void File::commit() {
  flush();
  state_->attempt("", [&] { checked(H5Fclose(state_->file.release())); });
}

template void File::write(const std::string&, std::span<const double>, int);
template void File::write(const std::string&, std::span<const float>, int);
template void File::write(const std::string&, std::span<const std::int32_t>, int);
template void File::write(const std::string&, std::span<const std::int64_t>, int);
template void File::set_attribute(const std::string&, double);
template void File::set_attribute(const std::string&, float);
template void File::set_attribute(const std::string&, std::int32_t);
template void File::set_attribute(const std::string&, std::int64_t);

}  // namespace kaname::store
