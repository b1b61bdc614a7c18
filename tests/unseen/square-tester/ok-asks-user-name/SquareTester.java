import java.util.Scanner;

/** Reads numbers and reports on them. */
public class SquareTester {
    /** Runs the program. */
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.print("What is your name? ");
        String name = in.nextLine();
        System.out.println("OK " + name + ", enter positive integers (Q to quit):");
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
            System.out.println("Well done " + name + ", that is a magic square:");
        else
            System.out.println("Sorry " + name + ", that is not a magic square:");
        System.out.println(sq);
    }
}
