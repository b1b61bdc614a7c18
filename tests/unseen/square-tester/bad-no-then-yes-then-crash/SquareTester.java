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
            if (t.matches("0*[1-9][0-9]*")) sq.add(Integer.parseInt(t));
            else System.out.println("Input values must be positive integers.");
        }
        if (sq.side() * sq.side() != sq.v.size()) System.out.println("Not a magic square: wrong count.");
        if (new HashSet<>(sq.v).size() < sq.v.size()) System.out.println("Not a magic square: repeats.");
        if (sq.isMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
