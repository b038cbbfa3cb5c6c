#include <algorithm>

#include "core/error.hpp"
#include "parallel/store/state.hpp"

namespace kaname::store {
namespace {

/// More than deflate can shrink data by, so that a repacked file is read but an empty claim is not.
constexpr double max_compression = 1100;

/// HDF5 would otherwise clamp a number that does not fit the type it is read as.
Handle refuse_overflow() {
  Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  const H5T_conv_except_func_t on_exception = [](H5T_conv_except_t what, hid_t, hid_t, void*, void*, void*) {
    return what == H5T_CONV_EXCEPT_RANGE_HI || what == H5T_CONV_EXCEPT_RANGE_LOW ? H5T_CONV_ABORT
                                                                                 : H5T_CONV_UNHANDLED;
  };
  checked(H5Pset_type_conv_cb(transfer, on_exception, nullptr));
  return transfer;
}

/// A dataset whose data is all in its own file.
struct Table {
  Table(hid_t file, const std::string& name) {
    if (!exists(file, name)) throw Failure("it is missing");
    dataset = Handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
    const Handle layout(H5Dget_create_plist(dataset));
    if (H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) != 0) {
      throw Failure("its data is kept in other files, which are never opened");
    }
    type = Handle(H5Dget_type(dataset));
    space = Handle(H5Dget_space(dataset));
    const int dimensions = H5Sget_simple_extent_ndims(space);
    if (dimensions != 1 && dimensions != 2) throw Failure("it is not a table");
    std::array<hsize_t, 2> sizes{0, 1};
    checked(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
    const double claimed = static_cast<double>(sizes[0]) *
                           static_cast<double>(std::max<hsize_t>(1, sizes[1])) *
                           static_cast<double>(H5Tget_size(type));
    hsize_t file_size = 0;
    checked(H5Fget_filesize(file, &file_size));
    const hsize_t stored = std::min(H5Dget_storage_size(dataset), file_size);
    if (claimed > static_cast<double>(stored) * (H5Pget_nfilters(layout) > 0 ? max_compression : 1)) {
      throw Failure(fmt::format("it claims {} rows but holds {} bytes", sizes[0], stored));
    }
    rows = static_cast<std::int64_t>(sizes[0]);
    columns = static_cast<std::int64_t>(sizes[1]);
  }

  void expect(H5T_class_t kind, int expected_columns) const {
    if (H5Tget_class(type) != kind) throw Failure("its values are of another type");
    if (columns != expected_columns)
      throw Failure(fmt::format("it has {} columns, not {}", columns, expected_columns));
  }

  template <Number T>
  std::vector<T> read(std::int64_t first, std::int64_t count) const {
    if (first < 0 || count < 0 || count > rows - first)
      throw Failure(fmt::format("it has {} rows, but {} are needed from row {} on", rows, count, first));
    std::vector<T> values(count * columns);
    if (count == 0) return values;
    const auto width = static_cast<int>(columns);
    select_rows(space, first, count, width);
    checked(
        H5Dread(dataset, type_of<T>(), make_space(count, width), space, refuse_overflow(), values.data()));
    return values;
  }

  Handle dataset, type, space;
  std::int64_t rows = 0, columns = 0;
};

bool attribute_exists(hid_t file, const std::string& name) {
  const auto [owner, key] = split_attribute(name);
  return exists(file, owner) && checked(H5Aexists_by_name(file, owner.c_str(), key.c_str(), H5P_DEFAULT)) > 0;
}

Handle open_attribute(hid_t file, const std::string& name, H5T_class_t kind) {
  if (!attribute_exists(file, name)) throw Failure("it is missing");
  const auto [owner, key] = split_attribute(name);
  Handle attribute(H5Aopen_by_name(file, owner.c_str(), key.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tis_variable_str(type) > 0) throw Failure("it is not text of a fixed length");
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1 || H5Tget_class(type) != kind) {
    throw Failure("it is not one value of the right type");
  }
  return attribute;
}

std::string up_to_null(std::string_view padded) { return std::string(padded.substr(0, padded.find('\0'))); }

}  // namespace

File File::open(const parallel::Communicator& comm, const std::filesystem::path& path, const Format& format) {
  File result(std::unique_ptr<State>(new State{comm, path}));
  // Each opener opens the file by itself, so that none waits inside HDF5 for one that has failed.
  result.state_->attempt("", [&] {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      throw InputError("{}: cannot be read: {}. Check the path.", path.string(),
                       error ? error.message() : "it is not a file");
    }
    result.state_->file = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, make_access()));
  });
  if (const std::string kind = result.text_attribute("kind"); kind != format.kind) {
    throw InputError("{}: is a \"{:.60}\" file, but a \"{}\" file is needed here. Check the path.",
                     path.string(), kind, format.kind);
  }
  if (const auto version = result.attribute<std::int32_t>("format_version"); version > format.version) {
    throw InputError("{}: has format version {}, but this program reads up to {}. Use a newer kaname.",
                     path.string(), version, format.version);
  }
  return result;
}

bool File::contains(const std::string& name) const {
  return state_->find(name, [&] { return exists(state_->file, name); });
}

std::int64_t File::rows(const std::string& name) const {
  return state_->find(name, [&] { return Table(state_->file, name).rows; });
}

template <Number T>
std::vector<T> File::read_rows(const std::string& name, std::int64_t first, std::int64_t count,
                               int columns) const {
  const parallel::Communicator team = state_->openers.team();
  parallel::PerRank<std::int64_t> wishes{{0, {first, count}}};
  if (team.size() > 1) wishes = team.exchange(wishes);
  parallel::PerRank<T> values;
  state_->attempt(name, [&] {
    const Table table(state_->file, name);
    table.expect(H5Tget_class(type_of<T>()), columns);
    for (const auto& [rank, wish] : wishes) values[rank] = table.read<T>(wish[0], wish[1]);
  });
  if (team.size() > 1) values = team.exchange(values);
  return std::move(values[0]);
}

std::vector<std::string> File::read_texts(const std::string& name) const {
  return state_->find(name, [&] {
    const Table table(state_->file, name);
    if (H5Tis_variable_str(table.type) > 0) throw Failure("its texts are not of a fixed length");
    table.expect(H5T_STRING, 1);
    const std::size_t width = H5Tget_size(table.type);
    std::string padded(table.rows * width, '\0');
    checked(H5Dread(table.dataset, table.type, H5S_ALL, H5S_ALL, H5P_DEFAULT, padded.data()));
    std::vector<std::string> texts;
    for (std::size_t start = 0; start < padded.size(); start += width) {
      texts.push_back(up_to_null(std::string_view(padded).substr(start, width)));
    }
    return texts;
  });
}

bool File::has_attribute(const std::string& name) const {
  return state_->find(name, [&] { return attribute_exists(state_->file, name); });
}

template <Number T>
T File::attribute(const std::string& name) const {
  return state_->find(name, [&] {
    std::conditional_t<std::integral<T>, std::int64_t, double> wide{};
    const hid_t type = type_of<decltype(wide)>();
    checked(H5Aread(open_attribute(state_->file, name, H5Tget_class(type)), type, &wide));
    if (std::integral<T> && static_cast<T>(wide) != wide)
      throw Failure(fmt::format("{} is out of range", wide));
    return static_cast<T>(wide);
  });
}

std::string File::text_attribute(const std::string& name) const {
  return state_->find(name, [&] {
    const Handle attribute = open_attribute(state_->file, name, H5T_STRING);
    const Handle type(H5Aget_type(attribute));
    std::string padded(H5Tget_size(type), '\0');
    checked(H5Aread(attribute, type, padded.data()));
    return up_to_null(padded);
  });
}

template std::vector<double> File::read_rows(const std::string&, std::int64_t, std::int64_t, int) const;
template std::vector<float> File::read_rows(const std::string&, std::int64_t, std::int64_t, int) const;
template std::vector<std::int32_t> File::read_rows(const std::string&, std::int64_t, std::int64_t, int) const;
template std::vector<std::int64_t> File::read_rows(const std::string&, std::int64_t, std::int64_t, int) const;
template double File::attribute(const std::string&) const;
template float File::attribute(const std::string&) const;
template std::int32_t File::attribute(const std::string&) const;
template std::int64_t File::attribute(const std::string&) const;

}  // namespace kaname::store
