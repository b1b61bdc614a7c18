import java.util.Scanner;

public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        int value = 0;
        System.out.println("Type positive integers and finish with q");
        String word = in.next();
        while (!word.equals("q") && !word.equals("Q")) {
            try {
                value = Integer.parseInt(word);
                if (value <= 0) System.out.println(word + " is too small and was ignored");
            } catch (NumberFormatException e) {
                System.out.println(word + " is not an integer and was ignored");
            }
            if (value > 0) sq.add(value);
            word = in.next();
        }
        if (sq.isMagic())
            System.out.println("The input values form a magic square:");
        else
            System.out.println("The input values do not form a magic square:");
        System.out.println(sq);
    }
}
