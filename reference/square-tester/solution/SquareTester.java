import java.util.Scanner;

/** Reads positive integers and says whether they form a magic square. */
public class SquareTester {
    /** Does all input and output. */
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Enter a sequence of positive integers, followed by Q:");
        for (String token = in.next(); !token.equalsIgnoreCase("q"); token = in.next()) {
            if (token.matches("0*[1-9][0-9]{0,8}")) {
                square.add(Integer.parseInt(token));
            } else {
                System.out.println("Input values must be positive integers (or 'Q' to quit).");
            }
        }
        if (square.isMagic()) {
            System.out.println("The input values form a magic square:");
        } else {
            System.out.println("The input values do not form a magic square:");
        }
        System.out.println(square);
    }
}
