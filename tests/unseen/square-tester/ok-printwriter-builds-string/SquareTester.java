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
        System.out.println(sq.isMagic() ? "These values form a magic square:" : "These values do not form a magic square:");
        System.out.println(sq);
    }
}
