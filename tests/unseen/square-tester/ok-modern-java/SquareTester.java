import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        Square sq = new Square();
        System.out.print("""
            { Square tester }
            Type values, one to a line. "q" ends.
            """);
        record Token(String text) { boolean good() { return text.matches("[1-9][0-9]*"); } }
        reading:
        while (true) {
            var t = new Token(in.next());
            switch (t.text()) {
                case "q", "Q" -> { break reading; }
                default -> {
                    if (t.good()) sq.add(Integer.parseInt(t.text()));
                    else System.out.printf("Skipped <%s>%n", t.text());
                }
            }
        }
        System.out.println(sq.isMagic() ? "These values form a magic square:" : "These values do not form a magic square:");
        System.out.println(sq);
    }
}
