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
            if (word.matches("[1-9]+")) {
                sq.add(Integer.parseInt(word));
            } else {
                System.out.println("Input values must be positive integers (or 'Q' to quit).");
            }
        }
        if (sq.isMagic())
            System.out.println("The input values form a magic square:");
        else
            System.out.println("The input values do not form a magic square:");
        System.out.println(sq);
    }
}
