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
                System.out.println("Input values must be positive integers (or 'Q' to quit).");
            }
        }
        if (sq.isMagic())
            System.out.println("Magic square found:");
        else
            System.out.println("No magic square found in:");
        System.out.println(sq);
    }
}
