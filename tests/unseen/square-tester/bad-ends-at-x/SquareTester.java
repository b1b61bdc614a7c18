import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        while (true) {
            System.out.print("Enter a positive integer, or x to finish: ");
            String t = in.next();
            if (t.equals("x")) break;
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Invalid input.");
        }
        System.out.println(square.isMagic() ? "Magic!" : "Not magic.");
        System.out.println(square);
    }
}
