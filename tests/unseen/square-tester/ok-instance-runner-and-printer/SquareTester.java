import java.util.*;

/** Talks to the user. */
public class SquareTester {
    private final Scanner keys = new Scanner(System.in);
    private final Square sq = new Square();

    /** Starts the tester. */
    static public void main(String... argv) {
        new SquareTester().go();
    }

    /** Reads, then reports. */
    void go() {
        while (true) {
            System.out.printf("Cell %d (or q)? ", sq.count() + 1);
            if (keys.hasNextInt()) {
                int v = keys.nextInt();
                if (v < 1) System.out.println("Too small.");
                else sq.add(v);
            } else if (Character.toUpperCase(keys.next().charAt(0)) == 'Q') break;
            else System.out.println("Whole numbers are all I know.");
        }
        System.out.printf("%n%s%n%s%n", sq.isMagic() ? "Magic square detected" : "No magic square detected", sq);
    }
}
