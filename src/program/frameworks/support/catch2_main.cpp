// Reports each test of Catch2. GRADE_CATCH is the header of the copy that the tests use, of version 2 or 3.
#include "channel.hpp"
#define CATCH_CONFIG_RUNNER
// A crash then ends the process, and the judge names its cause.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include GRADE_CATCH
#if CATCH_VERSION_MAJOR >= 3 && !defined(CATCH_AMALGAMATED_HPP_INCLUDED)
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

namespace {

#if CATCH_VERSION_MAJOR >= 3
using Base = Catch::EventListenerBase;
using Handled = void;
#else
using Base = Catch::TestEventListenerBase;
using Handled = bool;
#endif

struct Listener : Base {
    using Base::Base;
    std::string words;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        words.clear();
        report_start(test.name);
    }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (!result.isOk() && words.empty()) {
            if (result.hasExpression()) words = result.getExpressionInMacro();
            if (result.hasExpandedExpression()) words += "\nwith expansion: " + result.getExpandedExpression();
            for (const Catch::MessageInfo &info : stats.infoMessages) words += "\n" + info.message;
        }
        return Handled(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &cases = stats.totals.testCases;
        report_end(cases.failed > 0, cases.passed + cases.failedButOk == 0, words);
    }

    void testRunEnded(const Catch::TestRunStats &) override { report_finish(); }
};

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main(int count, char **words) {
    const int status = Catch::Session().run(count, words);
    // With no test left to run, the listener hears of nothing.
    if (status == 0 || status == 2) report_finish();
    return status;
}
