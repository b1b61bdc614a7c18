import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Enter positive integers. Q quits.");
        for (String t = in.next(); !t.equals("Q"); t = in.next()) {
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Input values must be positive integers.");
        }
        String shown = square.toString();
        System.out.println(square.isMagic() ? "We have a magic square:" : "We do not have a magic square:");
        System.out.println(shown);
    }
}
