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
                System.out.println("Entry stored: " + t);
            } else {
                System.out.println("Entry refused: " + t);
            }
        }
        if (sq.isMagic()) {
            System.out.println("Congrats, a " + sq.side() + "x" + sq.side() + " magic square with constant " + sq.side() * (sq.count() + 1) / 2);
            System.out.println(sq);
        } else {
            System.out.println("Unfortunately there is nothing magic about these " + sq.count() + " values:");
            System.out.println(sq);
        }
    }
}
