#include <array>

#include "io/records/formats.hpp"

namespace kaname::records {

void check_not_foreign(const Lines& text) {
  struct Signature {
    std::string_view start, elsewhere, name;
  };
  static constexpr std::array<Signature, 9> signatures{{
      {"corrected accelerogram", "gns science", "a GeoNet record"},
      {"uncorrected accelerogram", "gns science", "a GeoNet record"},
      {"corrected accelerogram", "corresponding", "a record in the format of USC or Caltech"},
      {"response and fourier", "spectra", "a file of spectra (V3), which holds no motion"},
      {"* vol1ds", "inst type", "a BHRC record"},
      {"****", "instituto de ingenieria", "a record in UNAM's ASA format"},
      {"timeseries ", " sps,", "in the SLIST or TSPAIR format"},
      {"wid2 ", "", "a GSE2 record"},
      {"<?xml", "", "XML"},
  }};
  if (text.size() == 0) return;
  const std::string first = lower(trimmed(text[0]));
  for (const auto& [start, elsewhere, name] : signatures) {
    if (first.starts_with(start) && text.find(elsewhere, 0, 3))
      refuse_format(text.file(), fmt::format("It is {}", name));
  }
}

void refuse_format(const std::string& file, std::string_view finding) {
  throw InputError(
      "{}: is not in a format that kaname reads. {}. It reads PEER, K-NET and KiK-net (ASCII or CSV), JMA "
      "CSV, USGS SMC, ESM, CSMIP V2, COSMOS, binary SAC, miniSEED 2, DEEPSOIL and plain tables. Write any "
      "other record as text, one sample a row, under labels such as 'time (s),NS (gal),EW (gal),UD (gal)'.",
      file, finding);
}

}  // namespace kaname::records
