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
                System.out.println("!!! " + t + " !!! try a counting number");
            }
        }
        System.out.println("********************");
        System.out.println("  These numbers");
        System.out.println(sq.isMagic() ? "  ARE" : "  ARE NOT");
        System.out.println("  a magic square");
        System.out.println("********************");
        System.out.println(sq);
    }
}
