import java.util.Scanner;

public class Add {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("Two whole numbers: ");
        int sum = keyboard.nextInt() + keyboard.nextInt();
        System.out.println("Their sum is " + sum);
    }
}
