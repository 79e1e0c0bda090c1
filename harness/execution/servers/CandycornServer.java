/* Keeps one JVM running, and runs a Java program in it once for each input. server.py has the protocol.

   Each run loads the program's classes afresh, so its static fields start clean. In those classes,
   System.exit and the three fields of FileDescriptor are pointed at this class. A run that leaves a
   thread behind, or that runs out of time, is the server's last. */

import java.io.*;
import java.lang.reflect.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

public final class CandycornServer {
    private static final int CONTROL = 3, ERRORS = 4, SIGPROF = 27, LAST_RUN = 2;
    /* The library is compiled already here, and would not be in a new JVM. So time counts double. */
    private static final int WARMTH = 2;
    private static final Map<String, byte[]> classes = new HashMap<>();

    public static FileDescriptor in, out, err;
    private static volatile Integer exitStatus;
    private static FileOutputStream output, errors;

    /* Unwinds the thread that has called System.exit. */
    private static final class Exit extends Error {
        Exit() { super(null, null, false, false); }
    }

    /* The streams are closed first, so that a catch or a finally block can print nothing more. */
    public static synchronized void exit(int status) throws IOException {
        if (exitStatus == null) {
            output.close();
            errors.close();
            exitStatus = status;
        }
        throw new Exit();
    }

    public static void main(String[] words) throws Exception {
        FileDescriptor socket = new FileDescriptor();
        Field number = FileDescriptor.class.getDeclaredField("fd");
        number.setAccessible(true);
        number.setInt(socket, CONTROL);
        InputStream orders = new FileInputStream(socket);
        OutputStream replies = new FileOutputStream(socket);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        byte[] order = new byte[1 << 16];
        for (int size; (size = orders.read(order)) > 0; ) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            long limit = ByteBuffer.wrap(order).order(ByteOrder.nativeOrder()).getLong();
            String[] ended = new String(order, 24, size - 24, StandardCharsets.UTF_8).split("\0", -1);
            long[] reply = run(Paths.get(words[0]), words[1], Arrays.copyOf(ended, ended.length - 1), limit);
            ByteBuffer bytes = ByteBuffer.allocate(8 * reply.length).order(ByteOrder.nativeOrder());
            bytes.asLongBuffer().put(reply);
            replies.write(bytes.array());
            if ((reply[3] & LAST_RUN) != 0) break;
        }
        Runtime.getRuntime().halt(0);
    }

    private static long[] run(Path folder, String name, String[] arguments, long limit) throws Exception {
        File printed = new File("/proc/self/fd/1"), said = new File("/proc/self/fd/" + ERRORS);
        FileInputStream input = new FileInputStream("/proc/self/fd/0");
        output = new FileOutputStream(printed);
        errors = new FileOutputStream(said);
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output), true));
        System.setErr(new PrintStream(new BufferedOutputStream(errors), true));
        exitStatus = null;

        long began = System.nanoTime();
        Run run = new Run(new Loader(folder), name, arguments);
        Thread main = new Thread(Threads.GROUP, run, "main");
        main.setContextClassLoader(run.loader);
        main.start();
        boolean hasEnded = Threads.GROUP.waitForTheEnd(began + 1000 * limit);
        long microseconds = (System.nanoTime() - began) / 1000 * WARMTH;
        int status = exitStatus != null ? exitStatus : run.status;
        input.close();
        output.close();
        errors.close();
        boolean isLast = !hasEnded || Threads.GROUP.activeCount() > 0;
        int flags = (new File(".").list().length > 0 ? 1 : 0) | (isLast ? LAST_RUN : 0);
        long waitStatus = hasEnded ? (status & 255) << 8 : SIGPROF;
        return new long[] {waitStatus, microseconds, 0, flags, printed.length(), said.length()};
    }

    /* The program's main thread. */
    private static final class Run implements Runnable {
        final Loader loader;
        final String name;
        final String[] arguments;
        volatile int status = 1;

        Run(Loader loader, String name, String[] arguments) {
            this.loader = loader;
            this.name = name;
            this.arguments = arguments;
        }

        public void run() {
            try {
                Method main = loader.loadClass(name).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) arguments);
                status = 0;
            } catch (Throwable error) {
                boolean isWrapped = error instanceof InvocationTargetException;
                Threads.GROUP.uncaughtException(Thread.currentThread(), isWrapped ? error.getCause() : error);
            }
        }
    }

    /* All the threads that a run starts. */
    private static final class Threads extends ThreadGroup {
        static final Threads GROUP = new Threads();
        private static final long UNWINDING_MILLISECONDS = 20;

        private Threads() { super("main"); }

        public void uncaughtException(Thread thread, Throwable error) {
            if (exitStatus == null) super.uncaughtException(thread, error);
        }

        /* Waits as a JVM does: for System.exit, or for every thread but the daemons. */
        boolean waitForTheEnd(long deadline) throws InterruptedException {
            for (Thread thread; (thread = anyButADaemon()) != null; ) {
                boolean hasExited = exitStatus != null;
                thread.join(UNWINDING_MILLISECONDS);
                if (hasExited && thread.isAlive()) break;
                if (exitStatus == null && System.nanoTime() > deadline) return false;
            }
            return true;
        }

        private Thread anyButADaemon() {
            Thread[] threads = new Thread[activeCount() + 8];
            for (int count = enumerate(threads); count-- > 0; )
                if (!threads[count].isDaemon()) return threads[count];
            return null;
        }
    }

    /* Loads the program's classes for one run. */
    private static final class Loader extends ClassLoader {
        private final Path folder;

        Loader(Path folder) {
            super(ClassLoader.getSystemClassLoader());
            this.folder = folder;
        }

        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            byte[] code = code(name);
            return code == null ? super.loadClass(name, resolve) : defineClass(name, code, 0, code.length);
        }

        /* The class file, or null if the class is not the program's own. */
        private byte[] code(String name) throws ClassNotFoundException {
            synchronized (classes) {
                if (!classes.containsKey(name)) {
                    Path file = folder.resolve(name.replace('.', '/').concat(".class"));
                    try {
                        classes.put(name, file.toFile().isFile() ? redirected(Files.readAllBytes(file)) : null);
                    } catch (IOException error) {
                        throw new ClassNotFoundException(name, error);
                    }
                }
                return classes.get(name);
            }
        }
    }

    /* A class file whose references to System.exit and to FileDescriptor's fields lead here instead.
       See section 4.4 of the Java Virtual Machine Specification, on the constant pool. */
    private static byte[] redirected(byte[] code) throws IOException {
        final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
        final int[] sizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer file = ByteBuffer.wrap(code);
        int count = file.getChar(8), end = 10;
        int[] places = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = code[end];
            places[index] = end + 1;
            end += 1 + (tag == UTF8 ? 2 + file.getChar(end + 1) : sizes[tag]);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        for (int place : places) {
            int tag = place == 0 ? 0 : code[place - 1];
            if (tag != FIELD && tag != METHOD) continue;
            String owner = nameOf(file, places, place), member = nameOf(file, places, place + 2);
            boolean exits = owner.equals("java/lang/System") && member.equals("exit");
            boolean isStream = tag == FIELD && owner.equals("java/io/FileDescriptor");
            if (exits || isStream) file.putChar(place, (char) (count + 1));
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream changed = new DataOutputStream(bytes);
        changed.write(code, 0, end);
        changed.writeByte(UTF8);
        changed.writeUTF(CandycornServer.class.getName());
        changed.writeByte(CLASS);
        changed.writeChar(count);
        changed.write(code, end, code.length - end);
        return bytes.toByteArray();
    }

    /* The name in the Class or NameAndType constant whose index stands at a place in the file. */
    private static String nameOf(ByteBuffer file, int[] places, int place) {
        int text = places[file.getChar(places[file.getChar(place)])];
        return new String(file.array(), text + 2, file.getChar(text), StandardCharsets.UTF_8);
    }
}
