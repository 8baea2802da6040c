#include "counting.h"
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

TEST_CASE("example") {
    REQUIRE(count_above({1, 5, 9}, 4) == 2);
}
