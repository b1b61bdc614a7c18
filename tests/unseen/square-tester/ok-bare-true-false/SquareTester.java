import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("Magic square check. Numbers, then q:");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (t.matches("0*[1-9][0-9]*")) sq.add(Integer.parseInt(t));
            else System.out.println("Input values must be positive integers.");
        }
        System.out.println(sq.isMagic());
        System.out.println(sq);
    }
}
