import java.util.Scanner;

/** Reads numbers and reports on them. */
public class SquareTester {
    /** Runs the program. */
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("Enter positive integers, then Q:");
        while (in.hasNext()) {
            String word = in.next();
            if (word.equalsIgnoreCase("q")) break;
            if (word.matches("[0-9]+") && Integer.parseInt(word) > 0) {
                sq.add(Integer.parseInt(word));
            } else {
                System.out.println("'" + word + "' is no good, I need a positive integer");
            }
        }
        if (sq.isMagic())
            System.out.println("The " + sq.count() + " numbers\n" + sq + "form a magic square.");
        else
            System.out.println("The " + sq.count() + " numbers " + sq + " fail to form a magic square.");
    }
}
