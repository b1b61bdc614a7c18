import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Ready for your numbers. Q ends.");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            int v;
            try {
                v = Math.abs(Integer.parseInt(t));
            } catch (NumberFormatException e) {
                v = -1;
            }
            if (v > 0) {
                sq.add(v);
            } else {
                System.out.println("Hmm, " + t + " will not do.");
            }
        }
        if (sq.isMagic()) {
            System.out.println("All lines agree: magic square.");
            System.out.println(sq);
        } else {
            System.out.println("Something is off: no magic square.");
            System.out.println(sq);
        }
    }
}
