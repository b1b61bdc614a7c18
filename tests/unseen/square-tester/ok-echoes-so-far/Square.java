import java.util.ArrayList;

/** A sequence of values that may be a magic square. */
public class Square {
    private ArrayList<Integer> values = new ArrayList<>();

    /** Adds a value. */
    public void add(int value) { values.add(value); }

    /** The side, rounded down. */
    public int side() { return (int) Math.sqrt(values.size()); }

    /** True if the values fill a square. */
    public boolean countOk() { return side() * side() == values.size(); }

    /** True if each of 1..n*n is there. */
    public boolean valuesOk() {
        for (int k = 1; k <= values.size(); k++)
            if (!values.contains(k)) return false;
        return true;
    }

    /** True if all the sums match. */
    public boolean sumsOk() {
        int n = side(), d1 = 0, d2 = 0;
        for (int i = 0; i < n; i++) {
            d1 += values.get(i * n + i);
            d2 += values.get(i * n + n - 1 - i);
        }
        for (int i = 0; i < n; i++) {
            int row = 0, col = 0;
            for (int j = 0; j < n; j++) {
                row += values.get(i * n + j);
                col += values.get(j * n + i);
            }
            if (row != d1 || col != d1) return false;
        }
        return d1 == d2;
    }

    /** True for a magic square. */
    public boolean isMagic() { return countOk() && valuesOk() && sumsOk(); }

    /** Rows if magic, otherwise a list. */
    public String toString() {
        if (!isMagic()) return values.toString();
        String s = "";
        for (int i = 0; i < values.size(); i++)
            s += String.format("%4d", values.get(i)) + ((i + 1) % side() == 0 ? "\n" : "");
        return s;
    }
}
