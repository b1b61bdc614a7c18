import java.util.*;

/** Holds the values and tests them. */
public class MagicCheck {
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

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        MagicCheck sq = new MagicCheck();
        System.out.println("Enter positive integers, Q to quit:");
        while (in.hasNextInt()) sq.add(in.nextInt());
        System.out.println(sq.v.size() + " " + sq.side());
        if (sq.side() * sq.side() != sq.v.size()) { System.out.println("Wrong count, giving up"); return; }
        System.out.println("Count fine");
        if (new HashSet<>(sq.v).size() == sq.v.size()) System.out.println("No repeats");
        if (sq.isMagic()) System.out.println("It is a magic square.\n" + sq);
        else System.out.println("It is not a magic square.");
    }
}
