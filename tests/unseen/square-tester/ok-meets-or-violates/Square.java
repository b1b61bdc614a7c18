import java.util.ArrayList;

/** A sequence of values that may be a magic square. */
public class Square {
    private ArrayList<Integer> values = new ArrayList<>();

    /** Adds one value. */
    void add (final int v) {
        values.add(v);
    }

    /** The side of the square. */
    public int side() {
        return (int) Math.round(Math.sqrt(values.size()));
    }

    /** How many values there are. */
    public int count() {
        return values.size();
    }

    /** Whether the values are a magic square. */
    boolean
    isMagic () {
        int n = side();
        if (n == 0 || n * n != values.size()) return false;
        for (int k = 1; k <= n * n; k++)
            if (!values.contains(k)) return false;
        int goal = n * (n * n + 1) / 2, d1 = 0, d2 = 0;
        for (int i = 0; i < n; i++) {
            int row = 0, col = 0;
            for (int j = 0; j < n; j++) {
                row += values.get(i * n + j);
                col += values.get(j * n + i);
            }
            if (row != goal || col != goal) return false;
            d1 += values.get(i * n + i);
            d2 += values.get(i * n + n - 1 - i);
        }
        return d1 == goal && d2 == goal;
    }

    /** Rows if magic, otherwise a list. */
    public String toString() {
        String s = "";
        int n = side();
        if (isMagic()) {
            for (int i = 0; i < values.size(); i++) {
                s += String.format("%4d", values.get(i));
                if (i % n == n - 1) s += "\n";
            }
        } else {
            for (int i = 0; i < values.size(); i++)
                s += values.get(i) + (i == values.size() - 1 ? "." : "; ");
        }
        return s;
    }
}
