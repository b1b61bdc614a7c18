import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Type values; q or Q wraps things up.");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equals("q") || t == "Q") break;
            int v;
            try {
                v = Integer.parseInt(t);
            } catch (NumberFormatException e) {
                v = -1;
            }
            if (v > 0) {
                sq.add(v);
            } else {
                System.out.println("Beg your pardon?");
            }
        }
        if (sq.isMagic()) {
            System.out.println("We have ourselves a magic square.");
            System.out.println(sq);
        } else {
            System.out.println("We have ourselves a dud.");
            System.out.println(sq);
        }
    }
}
