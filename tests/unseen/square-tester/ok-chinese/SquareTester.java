import java.util.*;

/** Reads the values and reports on them. */
public class SquareTester {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Square square = new Square();
        System.out.println("请输入正整数，输入Q结束：");
        for (String t = in.next(); !t.toUpperCase().equals("Q"); t = in.next()) {
            try {
                int v = Integer.parseInt(t);
                if (v <= 0) throw new NumberFormatException();
                square.add(v);
            } catch (NumberFormatException e) {
                System.out.println("输入无效，已忽略。");
            }
        }
        System.out.println("这些数" + (square.isMagic() ? "" : "不") + "能构成幻方：");
        System.out.println(square);
    }
}
