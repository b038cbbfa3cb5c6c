#include <gmock/gmock.h>

#include "parallel/environment.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const kaname::parallel::Environment environment;
  return RUN_ALL_TESTS();
}
