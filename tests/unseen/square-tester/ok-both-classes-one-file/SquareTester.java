package javaapplication7;

import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("Please enter the numbers. Q finishes.");
        boolean done = false;
        while (!done) {
            if (in.hasNextInt()) {
                int v = in.nextInt();
                if (v > 0) square.add(v);
                else System.out.println("Too small!");
            } else if (in.next().equalsIgnoreCase("q")) done = true;
            else System.out.println("Not an integer!");
        }
        System.out.println("Your numbers:\n" + square);
        System.out.println("Magic square? " + (square.isMagic() ? "Y" : "N"));
        System.out.println("Do not forget to come back. Press any key to close.");
    }
}

class Square
{
  private int[] nums = new int[1000];
  private int count, n;

  public void add(int x)
  {
    nums[count++] = x;
    n = (int) Math.round(Math.sqrt(count));
  }

  // adds n cells, a step apart
  private int line(int start, int step)
  {
    int total = 0;
    for (int i = 0; i < n; i++) total += nums[start + i * step];
    return total;
  }

  public boolean isMagic()
  {
    if (count == 0 || n * n != count) return false;
    boolean[] seen = new boolean[count + 1];
    for (int i = 0; i < count; i++)
    {
      if (nums[i] < 1 || nums[i] > count || seen[nums[i]]) return false;
      seen[nums[i]] = true;
    }
    int goal = n * (count + 1) / 2;
    for (int i = 0; i < n; i++)
      if (line(i * n, 1) != goal || line(i, n) != goal) return false;
    return line(0, n + 1) == goal && line(n - 1, n - 1) == goal;
  }

  @Override
  public String toString()
  {
    boolean rows = isMagic();
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < count; i++)
    {
      if (i > 0) out.append(!rows ? " " : i % n == 0 ? "\n" : "\t");
      out.append(nums[i]);
    }
    return out.toString();
  }
}
