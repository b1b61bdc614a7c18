import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.print("values (q = done) >>> ");
        for (String t = in.next(); !t.equalsIgnoreCase("q"); t = in.next()) {
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("[!] positive integers only");
        }
        System.out.println(square);
        System.out.println(square.isMagic() ? "✔ magic square :)" : "✘ no magic square :(");
    }
}
