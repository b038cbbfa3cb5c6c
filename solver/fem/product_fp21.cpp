#include "solver/fem/product_kernels.hpp"

namespace kaname::fem {

template struct Product<precision::Fp21, 1>;
template struct Product<precision::Fp21, 2>;

}  // namespace kaname::fem
