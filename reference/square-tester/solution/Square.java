import java.util.ArrayList;
import java.util.List;

/** A sequence of values that may form a magic square, row by row. */
public class Square {
    private final List<Integer> values = new ArrayList<>();

    /** Adds the next value. */
    public void add(int value) {
        values.add(value);
    }

    /** Whether 1 to n * n occur once each, with equal sums in all rows, columns and diagonals. */
    public boolean isMagic() {
        int n = side();
        if (n * n != values.size()) {
            return false;
        }
        for (int value = 1; value <= n * n; value++) {
            if (!values.contains(value)) {
                return false;
            }
        }
        int target = sum(0, 1);
        for (int i = 0; i < n; i++) {
            if (sum(i * n, 1) != target || sum(i, n) != target) {
                return false;
            }
        }
        return sum(0, n + 1) == target && sum(n - 1, n - 1) == target;
    }

    /** The values in rows if they are magic, and as a list if not. */
    @Override
    public String toString() {
        if (!isMagic()) {
            return values.toString();
        }
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            rows.append(values.get(i)).append((i + 1) % side() == 0 ? '\n' : '\t');
        }
        return rows.toString();
    }

    /** The side of the largest square that the values fill. */
    private int side() {
        return (int) Math.sqrt(values.size());
    }

    /** The sum of one line, which starts at an index and goes on in equal steps. */
    private int sum(int start, int step) {
        int total = 0;
        for (int i = 0; i < side(); i++) {
            total += values.get(start + i * step);
        }
        return total;
    }
}
