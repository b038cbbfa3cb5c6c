#include "solver/fem/product_kernels.hpp"

namespace kaname::fem {

template struct Product<float, 1>;
template struct Product<float, 2>;

}  // namespace kaname::fem
