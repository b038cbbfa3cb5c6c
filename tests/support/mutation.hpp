#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>

namespace kaname::test {

/// Cuts, overwrites, deletes or repeats a part, or inserts something awkward.
inline std::string mutated(std::string bytes, std::mt19937& random) {
  constexpr std::array pieces{"\n",  ",",     ";",           "\t", "\"",  "-", "(",
                              "nan", "1e308", "99999999999", "0",  "dt=", "#"};
  for (int edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t place = random() % bytes.size(), length = 1 + random() % 12;
    switch (random() % 7) {
      case 0:
        bytes.resize(place);
        break;
      case 1:
        bytes.erase(place, length);
        break;
      case 2:
        bytes.insert(place, bytes.substr(place, length));
        break;
      case 3:
        bytes.insert(place, pieces[random() % pieces.size()]);
        break;
      case 4:
        bytes[std::min(bytes.find_first_of("0123456789", place), bytes.size() - 1)] = '0' + random() % 10;
        break;
      default:
        bytes[place] = static_cast<char>(random());
    }
  }
  return bytes;
}

}  // namespace kaname::test
