import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Saisissez des entiers positifs (Q pour arrêter) :");
        String mot = in.next();
        while (!mot.equalsIgnoreCase("Q")) {
            if (mot.matches("[1-9][0-9]*")) square.add(Integer.parseInt(mot));
            else System.out.println("Entrée refusée.");
            mot = in.next();
        }
        if (square.isMagic()) System.out.println("Ces valeurs forment un carré magique :");
        else System.out.println("Ces valeurs ne forment pas un carré magique :");
        System.out.println(square);
    }
}
