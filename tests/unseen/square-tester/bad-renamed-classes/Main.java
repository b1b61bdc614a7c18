import java.util.*;

/** Reads the values and reports on them. */
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("*** Magic or not? ***\nEnter positive integers and then Q.");
        for (String t = in.next(); !t.equalsIgnoreCase("q"); t = in.next()) {
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Positive integers only.");
        }
        System.out.println(square.checkSquare() ? "magic" : "non-magic");
        System.out.println(square);
    }
}
