import java.util.*;

/** Holds the values and tests them. */
public class Square {
    final List<Integer> v = new ArrayList<>();

    public void add(int x) { v.add(x); }

    int side() { return (int) Math.ceil(Math.sqrt(v.size())); }

    public boolean isMagic() {
        int n = side();
        if (n * n != v.size()) return false;
        for (int k = 1; k <= n * n; k++) if (!v.contains(k)) return false;
        int want = n * (n * n + 1) / 2, d1 = 0, d2 = 0;
        for (int i = 0; i < n; i++) {
            int row = 0, col = 0;
            for (int j = 0; j < n; j++) { row += v.get(i * n + j); col += v.get(j * n + i); }
            if (row != want || col != want) return false;
            d1 += v.get(i * n + i);
            d2 += v.get(i * n + n - 1 - i);
        }
        return d1 == want && d2 == want;
    }

    String rows() {
        String s = "";
        for (int i = 0; i < v.size(); i++) s += String.format("%4d", v.get(i)) + ((i + 1) % side() == 0 ? "\n" : "");
        return s;
    }

    String list() { return v.toString().replaceAll("[^-0-9 ]", ""); }

    public String toString() { return isMagic() ? rows() : list(); }
}
