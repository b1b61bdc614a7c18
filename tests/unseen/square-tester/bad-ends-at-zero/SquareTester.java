import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.println("Enter the values, 0 to finish:");
        for (int x = in.nextInt(); x != 0; x = in.nextInt()) sq.add(x);
        if (sq.isMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
