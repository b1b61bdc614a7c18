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
                System.out.println("Positive whole numbers only.");
            }
        }
        if (sq.isMagic())
            System.out.println("This is a magic square.");
        else
            System.out.println("This is no magic square.");
        System.out.println(sq);
        if (sq.isMagic())
            System.out.println("Nothing is missing and no number repeats.");
        else
            System.out.println("Tip: use each number once and make all the sums equal, then it is a magic square!");
    }
}
