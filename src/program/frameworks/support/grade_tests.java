import java.io.*;
import java.nio.charset.StandardCharsets;

/**
 * Runs a test file's classes with JUnit, and reports each test's start and end. `streamed.rs` has the protocol.
 * A test is a method with all its parameters. Common names are written in full, since a program may have its own `List`.
 */
final class grade_tests {
    /** One generation of JUnit. It passes over the classes that are not its own. */
    interface Driver {
        void run(java.util.List<Class<?>> classes, grade_tests reporter);
    }

    private final java.io.BufferedReader replies = new java.io.BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    private final OutputStream channel = new FileOutputStream(FileDescriptor.in);
    private final PrintStream out = System.out;
    private final java.util.Set<String> leftOut = new java.util.HashSet<>();
    private final String token;
    private String firstClass;
    private String running;
    private String fault;
    private int parts;

    private grade_tests() throws IOException {
        token = replies.readLine();
        for (String id; !(id = replies.readLine()).isEmpty(); ) leftOut.add(id);
    }

    private synchronized void send(String event, String content) {
        try {
            out.flush();
            channel.write(new StringBuilder(token).append("{\"").append(event).append("\":").append(content).append("}\n").toString().getBytes(StandardCharsets.UTF_8));
            replies.readLine();
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char letter : text.substring(0, Math.min(text.length(), 4000)).toCharArray()) {
            if (letter == '"' || letter == '\\') json.append('\\').append(letter);
            else if (letter < ' ') json.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            else json.append(letter);
        }
        return json.append('"').toString();
    }

    /** An id is a class's binary name, `#`, a method's name, and its parameters' types in brackets if it has any. */
    boolean isWanted(String id) {
        return !leftOut.contains(id);
    }

    /** Reports a test's start, perhaps before its class's set-up, so that a hang there fails this test. */
    void start(String id) {
        String owner = id.substring(0, id.indexOf('#')), method = id.substring(owner.length() + 1).replaceFirst("\\(.*", "");
        
        String name = owner.equals(firstClass) ? method : owner.replaceFirst(".*[.$]", "").concat(".").concat(method);
        if (!id.equals(running)) parts = 0;
        running = id;
        fault = null;
        send("start", new StringBuilder("{\"id\":").append(quoted(id)).append(",\"name\":").append(quoted(name)).append('}').toString());
    }

    void passedPart() {
        parts++;
    }

    void raised(Throwable error) {
        if (fault == null) fault = endingOf(error);
    }

    /** A test in which nothing passed and nothing failed was skipped. */
    void end() {
        String ending = fault != null ? fault : parts > 0 ? "\"passed\"" : "\"skipped\"";
        send("end", new StringBuilder("{\"ending\":").append(ending).append(",\"parts\":").append(parts).append('}').toString());
        leftOut.add(running);
        running = null;
    }

    /** Reports the result of a test that never started. `cause` is null if the test was skipped. */
    void settle(String id, Throwable cause) {
        if (!isWanted(id)) return;
        start(id);
        if (cause != null) raised(cause);
        end();
    }

    void notLoaded(Throwable error) {
        send("not_loaded", endingOf(error));
    }

    private static String endingOf(Throwable error) {
        while (error instanceof ExceptionInInitializerError && error.getCause() != null) error = error.getCause();
        String kind = error.getClass().getName().replaceAll(".*[.$]", ""), message = error.getMessage();
        if (error instanceof AssertionError) return "{\"failed\":".concat(quoted(message == null ? "an assertion fails" : message)).concat("}");
        StringBuilder said = new StringBuilder(kind).append(message == null ? "" : ": ".concat(message));
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches("(java|javax|jdk|sun|org\\.junit|junit)\\..*|grade_.*")) {
                said.append(" (").append(frame.getFileName()).append(", line ").append(frame.getLineNumber()).append(')');
                break;
            }
        }
        return new StringBuilder("{\"crashed\":{\"reason\":").append(quoted(kind)).append(",\"said\":").append(quoted(said.toString())).append("}}").toString();
    }

    /** The arguments are the drivers' classes, with commas between them, and then the test file's classes. */
    public static void main(String[] arguments) throws IOException {
        grade_tests reporter = new grade_tests();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        try {
            java.util.List<Class<?>> classes = new java.util.ArrayList<>();
            for (int at = 1; at < arguments.length; at++) classes.add(Class.forName(arguments[at], false, grade_tests.class.getClassLoader()));
            if (arguments.length > 1) reporter.firstClass = arguments[1];
            for (String driver : arguments[0].split(",")) {
                if (!driver.isEmpty()) ((Driver) Class.forName(driver).getDeclaredConstructor().newInstance()).run(classes, reporter);
            }
        } catch (Throwable error) {
            // JUnit gives up on an error such as a lack of memory. The tests after this one need another launch.
            if (reporter.running != null) {
                reporter.raised(error);
                reporter.end();
                Runtime.getRuntime().halt(1);
            }
            reporter.notLoaded(error);
        }
        reporter.send("finish", "{}");
        Runtime.getRuntime().halt(0);
    }
}
