#include "solver/fem/product_kernels.hpp"

namespace kaname::fem {

template struct Product<double, 1>;
template struct Product<double, 2>;

}  // namespace kaname::fem
