import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Numbers please (q when done)");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            int v;
            try {
                v = Integer.parseInt(t);
            } catch (NumberFormatException e) {
                v = -1;
            }
            if (v > 0) {
                sq.add(v);
            } else {
                System.out.println("Ignoring that one.");
            }
        }
        System.out.println("Do these values form a magic square?");
        System.out.println(sq);
        System.out.println(sq.isMagic() ? "Yep." : "Nope.");
    }
}
