import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.print("Enter values, Q to quit: ");
        for (String t = in.next(); !t.equalsIgnoreCase("q"); t = in.next()) {
            try {
                square.add(Integer.parseInt(t));
            } catch (IllegalArgumentException e) {
                System.out.println("Positive integers only, please.");
                e.printStackTrace();
            }
        }
        System.out.println("DEBUG n=" + square.side() + " " + square.countOk() + " " + square.valuesOk());
        System.out.println(square.isMagic() ? "The values make a magic square" : "The values don't make a magic square");
        System.out.println(square);
    }
}
