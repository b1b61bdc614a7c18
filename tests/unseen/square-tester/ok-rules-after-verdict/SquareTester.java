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
                System.out.println("Positive integers only, please.");
            }
        }
        if (sq.isMagic()) {
            System.out.println("Result: it IS a magic square");
            System.out.println(sq);
        } else {
            System.out.println("Result: it is NOT a magic square");
            System.out.println(sq);
        }
        System.out.println("Remember, a magic square has:");
        System.out.println("  1) a square number of values");
        System.out.println("  2) no repeats and nothing missing");
        System.out.println("  3) equal sums in all directions");
    }
}
