import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        while (true) {
            System.out.print("Is it magic? Next number or Q > ");
            String t = in.nextLine().trim();
            if (t.equals("q") || t.equals("Q")) break;
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Bad entry");
        }
        if (square.isMagic()) System.out.println("Valid square, every test passed");
        else if (!square.countOk()) System.out.println("Wrong count, giving up");
        else if (!square.valuesOk()) System.out.println("Failed: a number is missing");
        else System.out.println("Rejected: the sums are unequal");
        System.out.println(square);
    }
}
