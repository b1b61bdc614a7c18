public class Square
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
