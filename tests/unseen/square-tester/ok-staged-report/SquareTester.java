import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Magic square checker. Type positive integers, then Q.");
        String t;
        while (!(t = in.next()).equalsIgnoreCase("Q")) {
            if (t.matches("\\d+") && Integer.parseInt(t) > 0) square.add(Integer.parseInt(t));
            else System.out.println("Skipping " + t);
        }
        System.out.println(square.countOk() ? "Step 1: yes, the values form a square" : "Step 1: wrong count");
        if (square.countOk()) {
            System.out.println(square.valuesOk() ? "Step 2: no repeats, nothing missing" : "Step 2: something is missing");
            System.out.println(square.sumsOk() ? "Step 3: all sums are magic" : "Step 3: the sums differ");
        }
        System.out.println(square.isMagic() ? "Result: a magic square" : "Result: not a magic square");
        System.out.println(square);
    }
}
