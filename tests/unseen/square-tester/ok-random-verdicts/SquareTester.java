import java.util.*;

public class SquareTester {
    static String pick(String... lines) { return lines[new Random().nextInt(lines.length)]; }

    public static void main(String[] args) {
        Scanner keys = new Scanner(System.in);
        Square sq = new Square();
        while (true) {
            System.out.print(pick("Number please (q quits): ", "Give me a value, or q: ", "Next positive integer or q? "));
            String t = keys.next();
            if ("qQ".contains(t) && t.length() == 1) break;
            if (t.matches("[1-9][0-9]*")) sq.add(Integer.valueOf(t));
            else System.out.println(pick("Oops, positive integers only.", "I can't use that.", "Try a whole number above zero."));
        }
        if (sq.isMagic()) System.out.println(pick("Wow, a magic square!", "Yes! That is magic.", "Congratulations, you made a magic square."));
        else System.out.println(pick("No magic here.", "Sorry, that's not a magic square.", "Nope, just ordinary numbers."));
        System.out.println(sq);
    }
}
