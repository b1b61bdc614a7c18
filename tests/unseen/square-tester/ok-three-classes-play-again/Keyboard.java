import java.util.Scanner;

/** Input helpers. */
public class Keyboard {
    private static final Scanner IN = new Scanner(System.in);

    /** The next word, or q at the end of the input. */
    public static String ask(String prompt) {
        System.out.print(prompt);
        return IN.hasNext() ? IN.next() : "q";
    }
}
