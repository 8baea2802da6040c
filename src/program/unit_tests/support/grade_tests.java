import java.io.*;
import java.nio.charset.StandardCharsets;

/** Runs one JUnit test, given its class and method, and reports how it ended. */
class grade_tests {
    private boolean hasPassed;
    private String fault;

    void passed() {
        hasPassed = true;
    }

    void failed(String words) {
        if (fault == null) fault = "failed " + words;
    }

    void raised(Throwable error) {
        while (error instanceof ExceptionInInitializerError && error.getCause() != null) error = error.getCause();
        String kind = error.getClass().getName().replaceAll(".*[.$]", "");
        if (error instanceof AssertionError) {
            failed(error.getMessage() == null ? "an assertion fails" : error.getMessage());
        } else if (fault == null) {
            fault = "crashed " + kind + " " + kind + (error.getMessage() == null ? "" : ": " + error.getMessage()) + place(error);
        }
    }

    private static String place(Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches("(java|javax|jdk|sun|org\\.junit|junit)\\..*|grade_.*")) {
                return " (" + frame.getFileName() + ", line " + frame.getLineNumber() + ")";
            }
        }
        return "";
    }

    public static void main(String[] arguments) throws IOException {
        String token = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        System.in.close();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        PrintStream out = System.out;
        grade_tests ending = new grade_tests();
        try {
            grade_junit.run(Class.forName(arguments[0], false, grade_tests.class.getClassLoader()), arguments[1], ending);
        } catch (Throwable error) {
            ending.raised(error);
        }
        String report = ending.fault != null ? ending.fault : ending.hasPassed ? "passed" : "failed the test did not run";
        report = report.substring(0, Math.min(report.length(), 4000)).replace('\u001e', ' ');
        out.flush();
        new FileOutputStream(FileDescriptor.out).write(("\u001e" + token + " " + report + "\u001e").getBytes(StandardCharsets.UTF_8));
        // A thread that the program left running must not hold the test up.
        Runtime.getRuntime().halt(0);
    }
}
