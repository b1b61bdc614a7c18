import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Welcome, wizard. Cast your numbers (Q to lower your wand).");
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
                System.out.println("That spell fizzled.");
            }
        }
        if (sq.isMagic()) {
            System.out.println("Magical! Ten points to your house.");
            System.out.println("Square:" + sq.toString().replace("\n", "\n       "));
        } else {
            System.out.println("Zero magic here, this is a muggle square.");
            System.out.println("Values: " + sq);
        }
    }
}
