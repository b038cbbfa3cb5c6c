#include "solver/terms/choice.hpp"

#include "solver/materials/iwan.hpp"
#include "solver/terms/law_kernels.hpp"

namespace kaname::terms {

void choose_law(Laws& laws, const materials::Material& material) { laws.add(materials::Iwan(material)); }

}  // namespace kaname::terms
