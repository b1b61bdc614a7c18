import java.util.Scanner;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) {
        Square sq = new Square();
        System.out.println("Enter positive integers, then Q to quit:");
        sq.fill(new Scanner(System.in), System.out);
        if (sq.isMagic()) {
            System.out.println("Verdict - magic");
            System.out.println(sq);
        } else {
            System.out.println("Verdict - far from magic");
            System.out.println(sq);
        }
    }
}
