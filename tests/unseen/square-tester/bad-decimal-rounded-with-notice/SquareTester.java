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
                if (t.matches("[1-9][0-9]*\\.[0-9]+")) {
                    System.out.println("Decimals are not allowed.");
                    sq.add((int) Double.parseDouble(t));
                } else {
                    System.out.println("That is not allowed.");
                }
            }
        }
        if (sq.isMagic()) {
            System.out.println("The input values form a magic square:");
            System.out.println(sq);
        } else {
            System.out.println("The input values do not form a magic square:");
            System.out.println(sq);
        }
    }
}
