import java.io.*;

public class SquareTester
{
    static final PrintStream screen = System.out;
    static final BufferedReader keys = new BufferedReader(new InputStreamReader(System.in));

    // Reads one value, then the rest.
    static void read(Square s, int got) throws IOException
    {
        screen.print("(" + got + " stored) next or q? ");
        String line = keys.readLine();
        if (line == null || line.trim().toUpperCase().equals("Q")) return;
        int x;
        try { x = Integer.valueOf(line.trim()); } catch (Exception e) { x = -1; }
        if (x > 0) { s.add(x); got++; }
        else screen.println("Let's pretend you never typed that.");
        read(s, got);
    }

    static public void main(String... argv) throws IOException
    {
        Square s = new Square();
        read(s, 0);
        screen.printf("%nThis %s as a magic square.%n%s%n", s.isMagic() ? "qualifies" : "doesn't qualify", s);
    }
}
