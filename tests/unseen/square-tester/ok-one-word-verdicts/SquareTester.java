import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.print("> ");
        while (in.hasNext()) {
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (t.matches("0*[1-9][0-9]*")) sq.add(Integer.parseInt(t));
            else System.out.println("Invalid");
            System.out.print("> ");
        }
        System.out.println(sq);
        System.out.println(sq.isMagic() ? "PASS" : "FAIL");
    }
}
