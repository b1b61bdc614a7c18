import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Escribe enteros positivos (Q para salir):");
        while (in.hasNextInt()) {
            int v = in.nextInt();
            if (v < 1) System.out.println("Debe ser positivo.");
            else square.add(v);
        }
        System.out.println(square.isMagic() ? "Sí es un cuadrado mágico:" : "No es un cuadrado mágico:");
        System.out.println(square);
    }
}
