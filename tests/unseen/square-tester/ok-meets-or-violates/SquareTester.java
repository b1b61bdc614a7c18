import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Conditions for a magic square: n*n values, 1..n*n once each, equal sums.");
        System.out.println("Type the values. Finish with q or Q.");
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
                System.out.println("(left out)");
            }
        }
        if (sq.isMagic()) {
            System.out.println("The grid below meets all the conditions.");
            System.out.println(sq);
        } else {
            System.out.println("The sequence below violates at least one condition.");
            System.out.println(sq);
        }
    }
}
