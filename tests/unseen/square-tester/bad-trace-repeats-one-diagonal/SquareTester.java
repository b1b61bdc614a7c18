import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("Enter positive integers, Q to quit:");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (Integer.parseInt(t) > 0) sq.add(Integer.parseInt(t));
            else System.out.println("Input values must be positive integers.");
        }
        if (sq.testMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
