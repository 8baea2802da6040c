import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one method with JUnit 5, with all its parameters. */
class grade_junit {
    static void run(Class<?> owner, String method, grade_tests ending) {
        PostDiscoveryFilter filter = test -> {
            Object source = test.getSource().orElse(null);
            return FilterResult.includedIf(source instanceof MethodSource
                && ((MethodSource) source).getMethodName().equals(method)
                && ((MethodSource) source).getClassName().equals(owner.getName()));
        };
        TestExecutionListener listener = new TestExecutionListener() {
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    ending.failed("the test was skipped");
                } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    ending.raised(result.getThrowable().orElse(new AssertionError()));
                } else if (test.isTest()) {
                    ending.passed();
                }
            }
        };
        LauncherFactory.create().execute(
            LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(owner)).filters(filter).build(), listener);
    }
}
