#include "io/grids/text_grid.hpp"

#include "core/file.hpp"
#include "io/grids/formats.hpp"

namespace kaname::grids {
namespace {

constexpr std::uintmax_t max_grid_bytes = std::uintmax_t{8} << 30;

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

}  // namespace

bool is_text(const std::filesystem::path& path) {
  const std::string start = read_start(path, 256);
  return is_utf16(start) || start.find('\0') == std::string::npos;
}

TextGrid read_text_grid(const std::filesystem::path& path) {
  return parse_text_grid(path.string(), read_file(path, max_grid_bytes));
}

TextGrid parse_text_grid(const std::string& name, std::string_view bytes) {
  if (is_utf16(bytes)) throw InputError("{}: is UTF-16 text. Save it as UTF-8.", name);
  GridText source(name, bytes);
  TextGrid grid = has_esri_header(source) ? read_esri(source) : read_xyz(source);
  source.check_marks();
  source.apply_titles(grid);
  return grid;
}

}  // namespace kaname::grids
