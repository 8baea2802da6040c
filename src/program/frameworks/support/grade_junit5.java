import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes with JUnit 5. */
final class grade_junit5 implements grade_tests.Driver, TestExecutionListener {
    private grade_tests reporter;
    private TestPlan plan;
    /** The method that is running, whose repetitions and dynamic tests are its parts. */
    private TestIdentifier method;

    /** The id of a test method, or null if the source is not a method. */
    private static String idOf(TestSource source) {
        if (!(source instanceof MethodSource)) return null;
        MethodSource own = (MethodSource) source;
        String types = own.getMethodParameterTypes();
        String id = own.getClassName().concat("#").concat(own.getMethodName());
        return types == null || types.isEmpty() ? id : id.concat("(").concat(types).concat(")");
    }

    /** The tests at or beneath a node that have yet to run. */
    private java.util.List<String> pending(TestIdentifier node) {
        java.util.List<String> ids = new java.util.ArrayList<>();
        String id = idOf(node.getSource().orElse(null));
        if (id == null) for (TestIdentifier child : plan.getChildren(node)) ids.addAll(pending(child));
        else if (reporter.isWanted(id)) ids.add(id);
        return ids;
    }

    public void run(java.util.List<Class<?>> classes, grade_tests reporter) {
        this.reporter = reporter;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> owner : classes) {
            // An inner class runs with the class that holds it.
            boolean isInner = owner.isMemberClass() && !java.lang.reflect.Modifier.isStatic(owner.getModifiers());
            if (!isInner) request.selectors(DiscoverySelectors.selectClass(owner));
        }
        PostDiscoveryFilter filter = test -> FilterResult.includedIf(reporter.isWanted(idOf(test.getSource().orElse(null))));
        request.filters(filter).configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        LauncherFactory.create().execute(request.build(), this);
    }

    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
    }

    public void executionSkipped(TestIdentifier node, String reason) {
        if (method == null) for (String id : pending(node)) reporter.settle(id, null);
    }

    public void executionStarted(TestIdentifier node) {
        if (method != null || !node.getSource().isPresent()) return;
        java.util.List<String> ids = pending(node);
        if (!ids.isEmpty()) reporter.start(ids.get(0));
        if (!ids.isEmpty() && node.getSource().get() instanceof MethodSource) method = node;
    }

    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
        Throwable error = hasFailed ? result.getThrowable().orElse(new AssertionError()) : null;
        if (method == null) {
            for (String id : pending(node)) reporter.settle(id, error);
            return;
        }
        if (hasFailed) reporter.raised(error);
        else if (node.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) reporter.passedPart();
        if (node.equals(method)) {
            method = null;
            reporter.end();
        }
    }
}
