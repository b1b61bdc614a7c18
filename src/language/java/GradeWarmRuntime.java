import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Runs a program once for each order on the terminal, each time with a new class loader and new streams.
 *
 * <p>It also stands in for {@code System} in the program's classes. Its name is as long as {@code
 * java/lang/System}, so that one can be written over the other.
 *
 * <p>The arguments are the folder of classes, the main class and, if identity hashes could show, all classes.
 */
public final class GradeWarmRuntime {
    public static InputStream in;
    public static PrintStream out;
    public static PrintStream err;

    private static final char ORDER = 1;
    private static final char STOP = 2;
    /** The seed and the clock come before the arguments. No program that runs here reads either. */
    private static final int OWN_WORDS = 2;
    /** The exit code of a run that a JVM of its own might have ended otherwise. */
    private static final String DOUBTFUL = "";

    private static final InputStream KEYBOARD = new FileInputStream(FileDescriptor.in);
    private static final OutputStream SCREEN = new FileOutputStream(FileDescriptor.out);

    /** Null while the run goes on. Once it is set, the program can neither read nor print. */
    private static String exitCode;

    private GradeWarmRuntime() {}

    public static void main(String[] args) throws IOException {
        String[] toLink = Arrays.copyOfRange(args, 2, args.length);
        boolean showsHashes = toLink.length > 0;
        for (; ; ) {
            String[] words = nextOrder();
            in = new BufferedInputStream(new Keyboard());
            out = new PrintStream(new Screen(), true, StandardCharsets.UTF_8);
            err = new PrintStream(new Screen(), true, StandardCharsets.UTF_8);
            exitCode = null;
            Thread.interrupted();
            boolean drewHashes = run(args[0], args[1], toLink, Arrays.copyOfRange(words, OWN_WORDS, words.length));
            String code = drewHashes && showsHashes ? DOUBTFUL : exitCode;
            SCREEN.write((ORDER + "exit " + code + ".").getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Runs the program, and tells whether it drew identity hashes, which this JVM counts upwards. */
    private static boolean run(String folder, String name, String[] toLink, String[] args) {
        int firstHash = 0;
        try {
            Loader loader = new Loader(folder);
            Method main = loader.loadClass(name).getMethod("main", String[].class);
            main.setAccessible(true);
            // The JVM itself draws a hash for each class that it links, and one for their domain.
            for (String other : toLink) {
                loader.loadClass(other).getDeclaredConstructors();
            }
            main.getDeclaringClass().getProtectionDomain().hashCode();
            firstHash = new Object().hashCode();
            main.invoke(null, (Object) args);
            end("0");
        } catch (InvocationTargetException thrown) {
            // An error such as a stack overflow may have left the JDK's own classes broken.
            if (exitCode == null && thrown.getCause() instanceof Error) {
                Runtime.getRuntime().halt(1);
            }
            end(DOUBTFUL);
        } catch (ReflectiveOperationException | LinkageError | Ended other) {
            end(DOUBTFUL);
        }
        return new Object().hashCode() != firstHash + 1;
    }

    private static void end(String code) {
        if (exitCode == null) {
            exitCode = code;
        }
    }

    /** The words of the next order. Lines before it are input that the last run left unread. */
    private static String[] nextOrder() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] piece = new byte[4096];
        for (; ; ) {
            int count = KEYBOARD.read(piece);
            if (count > 0 && (line.size() > 0 || piece[0] == ORDER)) {
                line.write(piece, 0, count);
                if (piece[count - 1] == '\n') {
                    break;
                }
            }
        }
        String[] words = line.toString(StandardCharsets.UTF_8).substring(1).split(" ");
        for (int word = 0; word < words.length - 1; word++) {
            byte[] bytes = new byte[words[word].length() / 2];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = (byte) Integer.parseInt(words[word], 2 * at, 2 * at + 2, 16);
            }
            words[word] = new String(bytes, StandardCharsets.UTF_8);
        }
        return Arrays.copyOf(words, words.length - 1);
    }

    public static void exit(int status) {
        end(Integer.toString(status & 0xff));
        throw new Ended();
    }

    public static void arraycopy(Object from, int start, Object to, int place, int length) {
        System.arraycopy(from, start, to, place, length);
    }

    public static String lineSeparator() {
        return System.lineSeparator();
    }

    /** Unwinds a program whose run is over. */
    private static final class Ended extends Error {
        private static final long serialVersionUID = 1;

        Ended() {
            super(null, null, false, false);
        }
    }

    private static final class Keyboard extends InputStream {
        @Override
        public int read() {
            throw new UnsupportedOperationException("only the buffer reads from here");
        }

        @Override
        public int read(byte[] bytes, int start, int length) throws IOException {
            int count = exitCode == null ? KEYBOARD.read(bytes, start, length) : 0;
            if (exitCode != null || count > 0 && bytes[start] == STOP) {
                exit(0);
            }
            return count;
        }

        @Override
        public int available() throws IOException {
            return KEYBOARD.available();
        }
    }

    private static final class Screen extends OutputStream {
        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            if (exitCode == null) {
                SCREEN.write(bytes, start, length);
            }
        }
    }

    private static final class Loader extends ClassLoader {
        /** How a class file names each of the two classes: a tag, a length and the name. */
        private static final String SYSTEM = "\1\0\20java/lang/System";
        private static final String STAND_IN = "\1\0\20GradeWarmRuntime";

        private final String folder;

        Loader(String folder) {
            super(null);
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(GradeWarmRuntime.class.getName())) {
                return GradeWarmRuntime.class;
            }
            try (InputStream file = new FileInputStream(folder + "/" + name.replace('.', '/') + ".class")) {
                String content = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
                byte[] bytes = content.replace(SYSTEM, STAND_IN).getBytes(StandardCharsets.ISO_8859_1);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException missing) {
                throw new ClassNotFoundException(name, missing);
            }
        }
    }
}
