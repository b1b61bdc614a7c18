interface Checkable { boolean isMagic(); }

public class Square implements Checkable
{
    private static class Node { int value; Node next; }
    private Node head, tail;
    private int size;

    public void add(int value)
    {
        Node node = new Node();
        node.value = value;
        if (head == null) head = node; else tail.next = node;
        tail = node;
        size++;
        // System.out.println("added " + value);
    }

    @Override public boolean isMagic()
    {
        int n = (int) Math.round(Math.sqrt(size)), i = 0;
        if (n == 0 || n * n != size) return false;
        boolean[] seen = new boolean[size + 1];
        int[] sums = new int[2 * n + 2];
        for (Node p = head; p != null; p = p.next, i++)
        {
            if (p.value > size || seen[p.value]) return false;
            seen[p.value] = true;
            sums[i / n] += p.value;
            sums[n + i % n] += p.value;
            if (i / n == i % n) sums[2 * n] += p.value;
            if (i / n + i % n == n - 1) sums[2 * n + 1] += p.value;
        }
        for (int sum : sums) if (sum != sums[0]) return false;
        return true;
    }

    @Override public String toString()
    {
        StringBuilder b = new StringBuilder();
        boolean magic = isMagic();
        int n = (int) Math.round(Math.sqrt(size)), i = 0;
        for (Node p = head; p != null; p = p.next)
            b.append(p.value).append(!magic ? "->" : ++i % n == 0 ? "\n" : "\t");
        return magic ? b.toString() : b + "null";
    }
}
