import java.util.Scanner;

/** Reads numbers and reports on them. */
public class SquareTester {
    /** Runs the program. */
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("Hit me with some whole numbers above zero. Q when you run out.");
        while (in.hasNext()) {
            String word = in.next();
            if (word.equalsIgnoreCase("q")) break;
            if (word.matches("[0-9]+") && Integer.parseInt(word) > 0) {
                sq.add(Integer.parseInt(word));
            } else {
                System.out.println("Huh? Skipping that.");
            }
        }
        if (sq.isMagic())
            System.out.println("Abracadabra! We have a winner, a real magic square:");
        else
            System.out.println("Close, but no cigar. Just ordinary numbers:");
        System.out.println(sq);
    }
}
