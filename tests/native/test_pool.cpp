#include <doctest/doctest.h>

#include <cmath>

#include "support.h"

using namespace support;

TEST_CASE("a model of format 1 pools with a cautious interval") {
  const Model model = load("auto");
  const surgsdk_result kept{.size = sizeof kept, .score = 5, .low = 0, .high = 10, .calibrated = 1};
  const surgsdk_result results[] = {kept, kept, kept, kept};
  surgsdk_level level{.size = sizeof level};
  REQUIRE(surgsdk_model_pool(model.get(), results, 4, &level) == SURGSDK_OK);
  CHECK(level.calibrated == 0);
  CHECK(level.lasting == doctest::Approx(4));
  CHECK(level.fading == doctest::Approx(1.5));

  surgsdk_decision decision{};
  REQUIRE(surgsdk_level_decide(&level, 6, &decision) == SURGSDK_OK);
  CHECK(decision.outcome == SURGSDK_OUTCOME_UNDECIDED);
  CHECK(decision.more_attempts == SURGSDK_NEVER);
  CHECK(surgsdk_level_decide(&level, NAN, &decision) == SURGSDK_BAD_ARGUMENT);
}

TEST_CASE("pooling rejects null pointers, no attempts, and results that no stream gives") {
  const Model model = load("auto");
  surgsdk_result result{.size = sizeof result, .score = NAN};
  surgsdk_level level{.size = sizeof level};
  surgsdk_decision decision{};
  CHECK(surgsdk_model_pool(nullptr, &result, 1, &level) == SURGSDK_NULL_POINTER);
  CHECK(surgsdk_model_pool(model.get(), nullptr, 1, &level) == SURGSDK_NULL_POINTER);
  CHECK(surgsdk_model_pool(model.get(), &result, 1, nullptr) == SURGSDK_NULL_POINTER);
  CHECK(surgsdk_model_pool(model.get(), &result, 0, &level) == SURGSDK_BAD_ARGUMENT);
  CHECK(surgsdk_model_pool(model.get(), &result, 1, &level) == SURGSDK_BAD_ARGUMENT);
  result = {};
  CHECK(surgsdk_model_pool(model.get(), &result, 1, &level) == SURGSDK_VERSION_MISMATCH);
  CHECK(surgsdk_level_decide(&level, 5, &decision) == SURGSDK_BAD_ARGUMENT);
  CHECK(surgsdk_level_decide(&level, 5, nullptr) == SURGSDK_NULL_POINTER);
  CHECK(std::isnan(surgsdk_model_rating(nullptr, 5)));
}
