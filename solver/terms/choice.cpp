#include "solver/terms/choice.hpp"

#include "solver/materials/iwan.hpp"
#include "solver/materials/sand_law.hpp"
#include "solver/terms/law_kernels.hpp"

namespace kaname::terms {

void choose_law(Laws& laws, const materials::Material& material) {
  if (material.model == materials::SoilModel::liquefiable) return laws.add(materials::SandLaw(material));
  laws.add(materials::Iwan(material));
}

}  // namespace kaname::terms
