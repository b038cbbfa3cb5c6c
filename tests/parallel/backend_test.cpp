#include "parallel/backend.hpp"

#include <gmock/gmock.h>

#include "precision/delivery.hpp"

namespace kaname::parallel {
namespace {

TEST(Devices, TwoRanksOnOneAreNamed) {
  EXPECT_FALSE(shared_device_warning({"a: card 0", "a: card 1", "b: card 0"}));
  EXPECT_THAT(shared_device_warning({"a: card 0", "a: card 1", "a: card 1"}),
              testing::Optional(testing::HasSubstr("ranks 1 and 2 share one GPU (a: card 1)")));
}

TEST(Devices, DeliveriesThatWereSentTogetherCostOneWait) {
  precision::Delivery first("first", 2), second("second", 1), empty("empty", 0);
  Kokkos::deep_copy(first.for_kernels(), 1.0);
  Kokkos::deep_copy(second.for_kernels(), 2.0);
  const std::int64_t before = precision::device_calls.waits;
  for (precision::Delivery* delivery : {&first, &second, &empty}) delivery->send();
  Kokkos::deep_copy(second.for_kernels(), 3.0);
  EXPECT_THAT(empty.receive(), testing::IsEmpty());
  EXPECT_THAT(first.receive(), testing::ElementsAre(1, 1));
  EXPECT_THAT(second.receive(), testing::ElementsAre(2));
  EXPECT_EQ(precision::device_calls.waits - before, 1);
}

}  // namespace
}  // namespace kaname::parallel
