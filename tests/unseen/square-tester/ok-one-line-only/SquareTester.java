import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Type all of your numbers on one line and end it with q:");
        for (String word : in.nextLine().trim().split("\\s+")) {
            if (word.equalsIgnoreCase("q")) break;
            if (word.matches("[1-9]\\d*")) square.add(Integer.parseInt(word));
            else System.out.println("'" + word + "' is not a positive integer");
        }
        System.out.println(square.isMagic());
        System.out.println(square);
    }
}
