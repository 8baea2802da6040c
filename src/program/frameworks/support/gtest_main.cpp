// Reports each test of GoogleTest. The listener also serves a teacher's own `main`.
#include "channel.hpp"
#include <gtest/gtest.h>
#ifdef GRADE_GMOCK
#include <gmock/gmock.h>
#endif

namespace {

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override {
        report_start(std::string(test.test_suite_name()) + "." + test.name());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        std::string words;
        for (int at = 0; at < result.total_part_count() && words.empty(); at++) {
            const testing::TestPartResult &part = result.GetTestPartResult(at);
            if (part.failed()) words = part.summary();
        }
        report_end(result.Failed(), result.Skipped(), words);
    }

    void OnTestProgramEnd(const testing::UnitTest &) override { report_finish(); }
};

const bool is_listening = [] {
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    return true;
}();

}  // namespace

int main(int count, char **words) {
#ifdef GRADE_GMOCK
    testing::InitGoogleMock(&count, words);
#else
    testing::InitGoogleTest(&count, words);
#endif
    return RUN_ALL_TESTS();
}
