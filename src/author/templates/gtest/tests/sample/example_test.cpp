#include "counting.h"
#include <gtest/gtest.h>

TEST(CountAbove, Example) {
    EXPECT_EQ(count_above({1, 5, 9}, 4), 2);
}
