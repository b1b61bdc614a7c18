import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("How many rows has the square?");
        int n = in.nextInt();
        System.out.println("Now the values:");
        for (int i = 0; i < n * n; i++) sq.add(in.nextInt());
        if (sq.isMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
