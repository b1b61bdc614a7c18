import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        List<Integer> soFar = new ArrayList<>();
        System.out.print("Value (Q to stop): ");
        while (in.hasNext()) {
            if (in.hasNext("[qQ]")) break;
            String t = in.next();
            if (t.matches("[1-9]\\d*")) {
                square.add(Integer.parseInt(t));
                soFar.add(Integer.parseInt(t));
                System.out.println("Added " + t + ". So far: " + soFar);
            } else {
                System.out.println("Ignored " + t + ". So far: " + soFar);
            }
            System.out.print("Value (Q to stop): ");
        }
        System.out.println("The input values " + (square.isMagic() ? "" : "do not ") + "form a magic square:\n" + square);
    }
}
