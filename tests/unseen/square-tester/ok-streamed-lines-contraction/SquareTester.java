import java.io.*;
import java.util.StringTokenizer;

/** Reads values and reports on them. */
public class SquareTester {
    /** Runs the test. */
    public static void main(String[] args) throws IOException {
        Square sq = new Square();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        System.out.print("Values (Q stops): ");
        String line;
        reading:
        while ((line = in.readLine()) != null) {
            StringTokenizer st = new StringTokenizer(line, " ,\t");
            while (st.hasMoreTokens()) {
                String t = st.nextToken();
                if ("qQ".contains(t)) break reading;
                if (t.matches("[1-9]\\d*")) sq.add(Integer.valueOf(t));
                else System.out.println("'" + t + "' doesn't count.");
            }
            System.out.print("More: ");
        }
        System.out.println("They " + (sq.isMagic() ? "do" : "don\u2019t") + " make a magic square.");
        System.out.println(sq);
        System.out.println("Great job, test completed successfully!");
    }
}
