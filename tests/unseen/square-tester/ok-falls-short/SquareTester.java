import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        Scanner in = new Scanner(System.in);
        System.out.println("Feed me whole numbers above zero. Q means you are finished.");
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
                System.out.println("I cannot eat \"" + t + "\".");
            }
        }
        if (sq.isMagic()) {
            System.out.println("Your input has what it takes to be a magic square:");
            System.out.println(sq);
        } else {
            System.out.println("Your input falls short of being a magic square:");
            System.out.println(sq);
        }
    }
}
