import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        while (true) {
            System.out.print("Inserisci un intero positivo (Q per finire): ");
            String t = in.next();
            if (t.equalsIgnoreCase("q")) break;
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("Il valore non è valido.");
        }
        System.out.println(square.isMagic() ? "È un quadrato magico:" : "Non è un quadrato magico:");
        System.out.println(square);
    }
}
