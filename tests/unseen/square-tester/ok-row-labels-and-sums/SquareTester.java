import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Enter positive integers (Q ends):");
        while (!in.hasNext("(?i)q")) {
            String t = in.next();
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Input values must be positive integers (or 'Q' to quit).");
        }
        System.out.println(square.isMagic() ? "These form a magic square." : "These fail to form a magic square.");
        System.out.print(square);
    }
}
