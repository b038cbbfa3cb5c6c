#include "io/results/json.hpp"

namespace kaname::results {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace kaname::results
