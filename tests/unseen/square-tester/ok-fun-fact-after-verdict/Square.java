import java.util.ArrayList;

/** A list of numbers that may be a magic square. */
public class Square {
    private ArrayList<Integer> nums = new ArrayList<>();

    /** Adds one number. */
    public void add(int x) {
        nums.add(x);
    }

    /** Tells whether the numbers are a magic square. */
    public boolean isMagic() {
        int n = (int) Math.sqrt(nums.size());
        if (n == 0 || n * n != nums.size()) return false;
        for (int k = 1; k <= n * n; k++)
            if (!nums.contains(k)) return false;
        int goal = n * (n * n + 1) / 2, d1 = 0, d2 = 0;
        for (int i = 0; i < n; i++) {
            int row = 0, col = 0;
            for (int j = 0; j < n; j++) {
                row += nums.get(i * n + j);
                col += nums.get(j * n + i);
            }
            if (row != goal || col != goal) return false;
            d1 += nums.get(i * n + i);
            d2 += nums.get(i * n + n - 1 - i);
        }
        return d1 == goal && d2 == goal;
    }

    /** Rows if magic, otherwise a list. */
    public String toString() {
        String s = "";
        if (isMagic()) {
            int n = (int) Math.sqrt(nums.size());
            for (int i = 0; i < nums.size(); i++) {
                s += String.format("%4d", nums.get(i));
                if ((i + 1) % n == 0) s += "\n";
            }
        } else {
            for (int i = 0; i < nums.size(); i++)
                s += nums.get(i) + " ";
        }
        return s;
    }
}
