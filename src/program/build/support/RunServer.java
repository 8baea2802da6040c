import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Runs a program on one input after another in one JVM. Its classes are loaded afresh each time, so
 * no static state is carried over. The protocol is that of run_server.py.
 */
public class RunServer {
    static final int MAX_OUTPUT = 16 << 20;
    static final Map<String, byte[]> CLASSES = new HashMap<>();
    static URLClassLoader files;
    static volatile Run current;

    /** The arguments are the class path and the main class. */
    public static void main(String[] words) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : words[0].split(":")) classPath.add(new File(entry).toURI().toURL());
        files = new URLClassLoader(classPath.toArray(new URL[0]), null);
        DataInputStream requests = new DataInputStream(System.in);
        DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        replies.write('r');
        while (true) {
            replies.flush();
            byte[] arguments = new byte[requests.readInt()], input = new byte[requests.readInt()];
            requests.readFully(arguments);
            requests.readFully(input);
            String[] ended = new String(arguments, StandardCharsets.UTF_8).split("\0", -1);
            Run run = current = new Run(words[1], Arrays.copyOf(ended, ended.length - 1));
            System.setIn(new BufferedInputStream(new ByteArrayInputStream(input)));
            System.setOut(new PrintStream(new BufferedOutputStream(run), true, "UTF-8"));
            System.setErr(new PrintStream(new ByteArrayOutputStream()));
            run.finish();
            replies.writeInt(run.status);
            replies.writeInt(run.output.size());
            run.output.writeTo(replies);
        }
    }

    /** The program calls this in place of System.exit. */
    public static void exit(int status) {
        current.end(status);
        throw new Exit();
    }

    static class Exit extends Error {}

    /** One run. It is also the program's standard output, and ignores writes once the run has ended. */
    static class Run extends OutputStream implements Runnable {
        final ByteArrayOutputStream output = new ByteArrayOutputStream();
        final String mainClass;
        final String[] arguments;
        boolean hasEnded;
        int status;

        Run(String mainClass, String[] arguments) {
            this.mainClass = mainClass;
            this.arguments = arguments;
        }

        synchronized void end(int status) {
            if (!hasEnded) this.status = status;
            hasEnded = true;
        }

        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        public synchronized void write(byte[] bytes, int start, int length) {
            if (output.size() > MAX_OUTPUT) Runtime.getRuntime().halt(1);
            if (!hasEnded) output.write(bytes, start, length);
        }

        public void run() {
            try {
                Method main = new FreshLoader().loadClass(mainClass).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) arguments);
            } catch (Throwable uncaught) {
                end(1);
            }
        }

        /** Runs the program and, like a JVM, waits for every thread that is not a daemon. */
        void finish() throws InterruptedException {
            Thread server = Thread.currentThread();
            Thread next = new Thread(this, "main");
            for (next.start(); next != null; ) {
                next.join();
                next = null;
                Thread[] threads = new Thread[64];
                for (int at = Thread.enumerate(threads); at-- > 0; ) {
                    if (threads[at] != server && !threads[at].isDaemon()) next = threads[at];
                }
            }
        }
    }

    static class FreshLoader extends ClassLoader {
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes;
            synchronized (CLASSES) {
                if (!CLASSES.containsKey(name)) CLASSES.put(name, read(name));
                bytes = CLASSES.get(name);
            }
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static byte[] read(String name) {
        try (InputStream file = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) return null;
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] block = new byte[1 << 14];
            for (int count; (count = file.read(block)) > 0; ) bytes.write(block, 0, count);
            return withOurExit(bytes.toByteArray());
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** Adds this class to a class file's constant pool, and points each call of System.exit at it. */
    static byte[] withOurExit(byte[] bytes) throws IOException {
        final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, COUNT_AT = 8;
        // How many bytes follow the tag, for each kind of entry in the constant pool.
        final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(COUNT_AT), end = COUNT_AT + 2;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int entry = 1; entry < count; entry++) {
            int tag = bytes[end], length = tag == UTF8 ? file.getChar(end + 1) : 0;
            starts[entry] = end + 1;
            texts[entry] = new String(bytes, end + 3, length, StandardCharsets.UTF_8);
            end += 1 + SIZES[tag] + length;
            if (tag == LONG || tag == DOUBLE) entry++;
        }
        for (int start : starts) {
            if (start == 0 || bytes[start - 1] != METHOD) continue;
            String owner = texts[file.getChar(starts[file.getChar(start)])];
            String method = texts[file.getChar(starts[file.getChar(start + 2)])];
            if (owner.equals("java/lang/System") && method.equals("exit")) file.putChar(start, (char) (count + 1));
        }
        file.putChar(COUNT_AT, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(changed);
        writer.write(bytes, 0, end);
        writer.write(UTF8);
        writer.writeUTF("RunServer");
        writer.write(CLASS);
        writer.writeChar(count);
        writer.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }
}
