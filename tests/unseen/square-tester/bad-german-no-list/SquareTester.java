import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        for (int i = 1; ; ) {
            System.out.print(i + ". Zahl (Q = Ende): ");
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (t.matches("[1-9]\\d*")) { square.add(Integer.parseInt(t)); i++; }
            else System.out.println("Nur positive ganze Zahlen!");
        }
        if (square.isMagic()) System.out.println("Das ist ein magisches Quadrat:\n" + square);
        else System.out.println("Das ist kein magisches Quadrat.");
    }
}
