import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        for (int i = 1; i <= 16; i++) {
            System.out.print("Value " + i + " of 16: ");
            sq.add(in.nextInt());
        }
        if (sq.isMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
