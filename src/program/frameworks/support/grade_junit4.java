/** Runs classes with JUnit 4. Names are written in full, since a program may have its own `Request`. */
final class grade_junit4 extends org.junit.runner.notification.RunListener implements grade_tests.Driver {
    private grade_tests reporter;
    /** For each test, in order, how many of its parts have yet to end. */
    private final java.util.Map<String, Integer> remaining = new java.util.LinkedHashMap<>();
    private String running;
    private boolean partIsClean;
    /** What went wrong outside any test, as in `@BeforeClass`. */
    private Throwable ofClass;

    private static boolean isTestClass(Class<?> owner) {
        if (java.lang.reflect.Modifier.isAbstract(owner.getModifiers())) return false;
        if (owner.isAnnotationPresent(org.junit.runner.RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(owner)) return true;
        for (Class<?> holder = owner; holder != null; holder = holder.getSuperclass()) {
            for (java.lang.reflect.Method method : holder.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) return true;
            }
        }
        return false;
    }

    private static String idOf(org.junit.runner.Description test) {
        return test.getClassName().concat("#").concat(test.getMethodName().replaceFirst("(?s)(?<=.)\\s*[\\[(].*", ""));
    }

    private void plan(org.junit.runner.Description node) {
        if (node.getMethodName() != null && reporter.isWanted(idOf(node))) remaining.merge(idOf(node), 1, Integer::sum);
        for (org.junit.runner.Description child : node.getChildren()) plan(child);
    }

    public void run(java.util.List<Class<?>> classes, grade_tests reporter) {
        this.reporter = reporter;
        for (Class<?> owner : classes) {
            if (!isTestClass(owner)) continue;
            remaining.clear();
            plan(org.junit.runner.Request.aClass(owner).getRunner().getDescription());
            java.util.List<String> ids = new java.util.ArrayList<>(remaining.keySet());
            // JUnit runs every method for one parameter before the next parameter. A method's parts must end
            // together, so each method is run by itself.
            if (remaining.values().stream().anyMatch(parts -> parts > 1)) for (String id : ids) runOnly(owner, java.util.Collections.singletonList(id));
            else if (!ids.isEmpty()) runOnly(owner, ids);
        }
    }

    private void runOnly(Class<?> owner, java.util.List<String> ids) {
        org.junit.runner.manipulation.Filter filter = new org.junit.runner.manipulation.Filter() {
            public boolean shouldRun(org.junit.runner.Description node) {
                return node.getMethodName() != null && ids.contains(idOf(node)) || node.getChildren().stream().anyMatch(this::shouldRun);
            }

            public String describe() {
                return "the tests that have yet to run";
            }
        };
        org.junit.runner.JUnitCore core = new org.junit.runner.JUnitCore();
        core.addListener(this);
        ofClass = null;
        reporter.start(ids.get(0));
        core.run(org.junit.runner.Request.aClass(owner).filterWith(filter));
        if (running != null) reporter.end();
        running = null;
        for (String id : ids) reporter.settle(id, ofClass);
    }

    public void testStarted(org.junit.runner.Description test) {
        if (running == null) reporter.start(running = idOf(test));
        partIsClean = true;
    }

    public void testFailure(org.junit.runner.notification.Failure failure) {
        partIsClean = false;
        if (running == null) ofClass = failure.getException();
        else reporter.raised(failure.getException());
    }

    public void testAssumptionFailure(org.junit.runner.notification.Failure failure) {
        partIsClean = false;
    }

    public void testFinished(org.junit.runner.Description test) {
        if (partIsClean) reporter.passedPart();
        if (remaining.merge(running, -1, Integer::sum) > 0) return;
        running = null;
        reporter.end();
    }
}
