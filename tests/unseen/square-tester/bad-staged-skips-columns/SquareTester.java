import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Numbers, then Q:");
        for (String t = in.next(); !t.equalsIgnoreCase("q"); t = in.next()) {
            if (t.matches("[1-9]\\d*")) square.add(Integer.parseInt(t));
            else System.out.println("?? " + t);
        }
        System.out.println("Count ........ " + (square.countOk() ? "PASS" : "FAIL"));
        System.out.println("Values ....... " + (square.valuesOk() ? "PASS" : "FAIL"));
        System.out.println("Rows/columns . " + (square.sumsOk() ? "PASS" : "FAIL"));
        System.out.println("Magic ........ " + (square.isMagic() ? "PASS" : "FAIL"));
        System.out.println(square);
    }
}
