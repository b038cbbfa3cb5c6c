#include "parallel/store/archive.hpp"

#include <array>
#include <cstring>
#include <sstream>

#include "core/error.hpp"
#include "core/random.hpp"
#include "parallel/numbering.hpp"
#include "parallel/store/checksum.hpp"

namespace kaname::store {
namespace {

const std::string contents_name = "contents";

template <Number T>
std::string type_name() {
  return fmt::format("{}{}", std::integral<T> ? "int" : "float", 8 * sizeof(T));
}

/// A table's line in the contents. Its checksum is a sum over values and their places, and so is the same
/// however the rows are shared out. Collective.
template <Number T>
std::string describe(const parallel::Communicator& comm, const std::string& name, std::span<const T> values,
                     int columns) {
  auto place = static_cast<std::uint64_t>(comm.offset(std::ssize(values)));
  std::uint64_t sum = 0;
  for (const T& value : values) {
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    sum += Random::mix(Random::mix(++place) + bits);
  }
  // In halves, so that no signed sum overflows.
  std::array halves{static_cast<std::int64_t>(sum >> 32), static_cast<std::int64_t>(sum & 0xffffffff)};
  comm.sum(std::span(halves));
  sum = (static_cast<std::uint64_t>(halves[0]) << 32) + halves[1];
  return fmt::format("{} {} {:016x} {}", type_name<T>(), columns, sum, name);
}

std::string describe(const std::string& name, const std::vector<std::string>& texts) {
  std::int64_t sum = 1;
  for (const std::string& text : texts) sum = extend_checksum(extend_checksum(sum, text.c_str()), "\n");
  return fmt::format("text 1 {:016x} {}", static_cast<std::uint64_t>(sum), name);
}

}  // namespace

Archive::Archive(const parallel::Communicator& comm, File file, bool restoring)
    : comm_(comm), file_(std::move(file)), restoring_(restoring) {}

Archive Archive::save(const parallel::Communicator& comm, const std::filesystem::path& path,
                      const Format& format) {
  return {comm, File::create(comm, path, format), false};
}

Archive Archive::restore(const parallel::Communicator& comm, const std::filesystem::path& path,
                         const Format& format) {
  Archive archive(comm, File::open(comm, path, format), true);
  for (const std::string& entry : archive.file_.read_texts(contents_name)) {
    if (!entry.empty() && archive.describe_stored(entry) == entry) continue;
    throw InputError("{}: is damaged: \"{:.100}\" fails its checksum.", path.string(),
                     entry.substr(entry.rfind(' ') + 1));
  }
  return archive;
}

std::string Archive::describe_stored(const std::string& entry) const {
  std::string type;
  int columns = 0;
  std::string checksum;
  std::string name;
  std::getline(std::istringstream(entry) >> type >> columns >> checksum >> std::ws, name);
  if (name.empty()) return "";
  const auto as = [&]<Number T>(T) {
    return describe<T>(comm_, name, read_share<T>(name, columns), columns);
  };
  if (type == type_name<double>()) return as(double{});
  if (type == type_name<float>()) return as(float{});
  if (type == type_name<std::int32_t>()) return as(std::int32_t{});
  if (type == type_name<std::int64_t>()) return as(std::int64_t{});
  return describe(name, file_.read_texts(name));
}

template <Number T>
std::vector<T> Archive::read_share(const std::string& name, int columns) const {
  const parallel::Blocks blocks{file_.rows(name), comm_.size()};
  return file_.read_rows<T>(name, blocks.first(comm_.rank()), blocks.size(comm_.rank()), columns);
}

template <Number T>
void Archive::write(const std::string& name, std::span<const T> values, int columns) {
  file_.write(name, values, columns);
  contents_.push_back(describe(comm_, name, values, columns));
}

template <Number T>
void Archive::common(const std::string& name, std::vector<T>& values) {
  if (!restoring_)
    return write(name, std::span<const T>(values).first(comm_.is_root() ? values.size() : 0), 1);
  const std::int64_t rows = file_.rows(name);
  values = file_.read_rows<T>(name, 0, comm_.is_root() ? rows : 0);
  comm_.broadcast(values);
}

void Archive::common(const std::string& name, std::vector<std::string>& texts) {
  if (restoring_) {
    texts = file_.read_texts(name);
    return;
  }
  std::vector<std::string> of_root = texts;
  comm_.broadcast(of_root);
  file_.write_texts(name, of_root);
  contents_.push_back(describe(name, of_root));
}

Archive::Items Archive::serialize_keys(const std::string& name, std::span<const parallel::Key> keys) {
  if (!restoring_) {
    std::vector<std::int64_t> numbers;
    numbers.reserve(2 * keys.size());
    for (const parallel::Key& key : keys) numbers.insert(numbers.end(), key.begin(), key.end());
    write<std::int64_t>(name, numbers, 2);
    return {keys.size()};
  }
  const std::vector<std::int64_t> numbers = read_share<std::int64_t>(name, 2);
  std::vector<parallel::Key> held(numbers.size() / 2);
  for (std::size_t i = 0; i < held.size(); ++i) held[i] = {numbers[2 * i], numbers[2 * i + 1]};
  return {keys.size(), parallel::Route(comm_, held, keys), held.size()};
}

template <Number T>
void Archive::serialize_rows(const Items& items, const std::string& name, std::vector<T>& values,
                             int columns) {
  if (items.route) values = read_share<T>(name, columns);
  comm_.agree([&] {
    if (values.size() == (items.route ? items.held : items.count) * columns) return;
    throw OutputError("\"{}\" of a checkpoint does not have one row for each of its keys.", name);
  });
  if (!items.route) return write<T>(name, values, columns);
  values = items.route->move<T>(values, columns);
}

void Archive::define(Per per, std::span<const parallel::Key> keys) {
  items_.insert_or_assign(per, serialize_keys(per == Per::node ? "node_keys" : "element_keys", keys));
}

template <Number T>
void Archive::rows(Per per, const std::string& name, std::vector<T>& values, int columns) {
  serialize_rows(items_.at(per), name, values, columns);
}

template <Number T>
void Archive::rows(std::span<const parallel::Key> keys, const std::string& name, std::vector<T>& values,
                   int columns) {
  serialize_rows(serialize_keys(name + "_keys", keys), name, values, columns);
}

void Archive::finish() {
  if (!restoring_) {
    file_.write_texts(contents_name, contents_);
    file_.commit();
  }
  for (const std::function<void()>& work : deferred_) work();
}

template void Archive::common(const std::string&, std::vector<double>&);
template void Archive::common(const std::string&, std::vector<float>&);
template void Archive::common(const std::string&, std::vector<std::int32_t>&);
template void Archive::common(const std::string&, std::vector<std::int64_t>&);
template void Archive::rows(Per, const std::string&, std::vector<double>&, int);
template void Archive::rows(Per, const std::string&, std::vector<float>&, int);
template void Archive::rows(Per, const std::string&, std::vector<std::int32_t>&, int);
template void Archive::rows(Per, const std::string&, std::vector<std::int64_t>&, int);
template std::vector<std::int64_t> Archive::read_share(const std::string&, int) const;
using Keys = std::span<const parallel::Key>;
template void Archive::rows(Keys, const std::string&, std::vector<double>&, int);
template void Archive::rows(Keys, const std::string&, std::vector<float>&, int);
template void Archive::rows(Keys, const std::string&, std::vector<std::int32_t>&, int);
template void Archive::rows(Keys, const std::string&, std::vector<std::int64_t>&, int);

}  // namespace kaname::store
