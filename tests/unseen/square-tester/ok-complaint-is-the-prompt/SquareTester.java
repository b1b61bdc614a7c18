import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.print("Next value (q ends): ");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (t.matches("0*[1-9][0-9]*")) {
                sq.add(Integer.parseInt(t));
                System.out.print("Next value (q ends): ");
            }
            else System.out.print("A whole number above zero, please (q ends): ");
        }
        System.out.println(sq.isMagic() ? "These values form a magic square:" : "These values do not form a magic square:");
        System.out.println(sq);
    }
}
