import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Enter positive integers, Q when finished.");
        for (String t = in.next(); !t.equalsIgnoreCase("q"); t = in.next()) {
            try {
                square.add(Integer.parseInt(t));
                System.out.println("Thanks, got " + t);
            } catch (NumberFormatException e) {
                System.out.println("Could not read " + t);
            }
        }
        System.out.println("The input values " + (square.isMagic() ? "form" : "do not form") + " a magic square:");
        System.out.println(square);
    }
}
