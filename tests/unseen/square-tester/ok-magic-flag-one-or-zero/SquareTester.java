import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Enter positive integers, then Q to quit:");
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
                System.err.println("error: expected positive int, got <" + t + ">");
            }
        }
        System.out.println("No more input.");
        if (sq.isMagic()) {
            System.out.println("Found a magic square.");
            System.out.println(sq);
        } else {
            System.out.println("Could not find a magic square in:");
            System.out.println(sq);
        }
        System.out.println("isMagic = " + (sq.isMagic() ? 1 : 0));
    }
}
