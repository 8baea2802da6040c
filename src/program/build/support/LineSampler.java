import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.util.*;

/** Runs a program for a short time, and prints to stderr every few milliseconds which lines it is in. */
public class LineSampler {
    static final int MILLISECONDS = 2500, MILLISECONDS_A_SAMPLE = 8;

    /** The arguments are the class path, the main class, and then the program's own arguments. */
    public static void main(String[] words) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : words[0].split(":")) classPath.add(new File(entry).toURI().toURL());
        ClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]));
        Thread sampler = new Thread(() -> sample(loader));
        sampler.setDaemon(true);
        sampler.start();
        Method main = loader.loadClass(words[1]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) Arrays.copyOfRange(words, 2, words.length));
    }

    static void sample(ClassLoader loader) {
        PrintStream stderr = new PrintStream(new FileOutputStream(FileDescriptor.err));
        Map<String, Boolean> isOwn = new HashMap<>();
        for (long end = System.currentTimeMillis() + MILLISECONDS; System.currentTimeMillis() < end; ) {
            java.util.concurrent.locks.LockSupport.parkNanos(MILLISECONDS_A_SAMPLE * 1_000_000L);
            Thread.getAllStackTraces().forEach((thread, frames) -> {
                if (thread.isDaemon() || thread.getState() != Thread.State.RUNNABLE) return;
                for (StackTraceElement frame : frames) {
                    if (isOwn.computeIfAbsent(frame.getClassName(), name -> isLoadedBy(loader, name))) {
                        stderr.print("\ngrade-sample " + frame.getFileName() + ":" + frame.getLineNumber() + "\n");
                        return;
                    }
                }
            });
        }
        Runtime.getRuntime().halt(0);
    }

    static boolean isLoadedBy(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name).getClassLoader() == loader;
        } catch (ClassNotFoundException | LinkageError generated) {
            return false;
        }
    }
}
