#include "counting.h"
#include <gtest/gtest.h>

TEST(CountAbove, NoNumbers) {
    EXPECT_EQ(count_above({}, 0), 0);
}

TEST(CountAbove, EqualNumbers) {
    EXPECT_EQ(count_above({3, 3, 4}, 3), 1);
}
