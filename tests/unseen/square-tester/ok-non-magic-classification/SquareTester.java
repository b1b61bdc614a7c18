import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Enter positive integers, then Q to quit:");
        int skipped = 0;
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
                skipped++;
                System.out.println("Warning " + skipped + ": token dropped");
            }
        }
        System.out.println("==== MAGIC SQUARE REPORT ====");
        System.out.println("Accepted: " + sq.count());
        System.out.println("Dropped:  " + skipped);
        System.out.println("Type:     " + (sq.isMagic() ? "magic" : "non-magic"));
        System.out.println("Contents:");
        System.out.println(sq);
        System.out.println("==== END OF MAGIC SQUARE REPORT ====");
    }
}
