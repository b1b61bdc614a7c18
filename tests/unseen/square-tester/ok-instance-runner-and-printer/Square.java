import java.util.ArrayList;

/** A sequence of values that may be a magic square. */
public class Square {
    private ArrayList<Integer> input = new ArrayList<>();

    /** Adds one value. */
    public void add(int v) {
        input.add(v);
    }

    /** The side of the square. */
    public int side() {
        return (int) Math.round(Math.sqrt(input.size()));
    }

    /** How many values there are. */
    public int count() {
        return input.size();
    }

    /** Whether the values are a magic square. */
    public boolean isMagic() {
        int n = side();
        if (n == 0 || n * n != input.size()) return false;
        for (int k = 1; k <= n * n; k++)
            if (!input.contains(k)) return false;
        int goal = n * (n * n + 1) / 2, d1 = 0, d2 = 0;
        for (int i = 0; i < n; i++) {
            int row = 0, col = 0;
            for (int j = 0; j < n; j++) {
                row += input.get(i * n + j);
                col += input.get(j * n + i);
            }
            if (row != goal || col != goal) return false;
            d1 += input.get(i * n + i);
            d2 += input.get(i * n + n - 1 - i);
        }
        return d1 == goal && d2 == goal;
    }

    /** Rows if magic, otherwise a list. */
    @Override
    public String toString() {
        return print();
    }

    /** Builds the text. */
    private String print() {
        String s = "";
        int n = side();
        if (isMagic()) {
            for (int i = 0; i < input.size(); i++) {
                s += String.format("%4d", input.get(i));
                if (i % n == n - 1) s += "\n";
            }
        } else {
            for (int i = 0; i < input.size(); i++)
                s += input.get(i) + " ";
        }
        return s;
    }
}
