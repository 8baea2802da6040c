#include "counting.h"
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

TEST_CASE("no numbers") {
    REQUIRE(count_above({}, 0) == 0);
}

TEST_CASE("equal numbers") {
    REQUIRE(count_above({3, 3, 4}, 3) == 1);
}
