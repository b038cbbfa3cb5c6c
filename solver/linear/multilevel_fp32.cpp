#include "solver/linear/multilevel_designs.hpp"

namespace kaname::linear {

template std::unique_ptr<Preconditioner> make_multilevel<float>(const Hierarchy&, const Settings&);

}  // namespace kaname::linear
