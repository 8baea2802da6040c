/** Runs one method with JUnit 4, with all its parameters. Names are qualified, since a program may have its own `Request`. */
class grade_junit {
    static void run(Class<?> owner, final String method, grade_tests ending) {
        org.junit.runner.manipulation.Filter filter = new org.junit.runner.manipulation.Filter() {
            public boolean shouldRun(org.junit.runner.Description test) {
                for (org.junit.runner.Description child : test.getChildren()) {
                    if (shouldRun(child)) return true;
                }
                String name = test.getMethodName();
                return name != null && (name.equals(method) || name.startsWith(method + "[") || name.equals("initializationError"));
            }

            public String describe() {
                return method;
            }
        };
        final grade_tests listener = ending;
        org.junit.runner.JUnitCore core = new org.junit.runner.JUnitCore();
        core.addListener(new org.junit.runner.notification.RunListener() {
            public void testFailure(org.junit.runner.notification.Failure failure) {
                listener.raised(failure.getException());
            }

            public void testAssumptionFailure(org.junit.runner.notification.Failure failure) {
                listener.failed("the test was skipped");
            }

            public void testFinished(org.junit.runner.Description test) {
                listener.passed();
            }
        });
        core.run(org.junit.runner.Request.aClass(owner).filterWith(filter));
    }
}
