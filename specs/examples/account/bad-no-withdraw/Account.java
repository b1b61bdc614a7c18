package week9;

// withdraw is missing, which must cost nothing else.
public class Account {
    int money = 0;

    int balance() { return money; }

    void deposit(int amount) {
        if (amount < 1) throw new IllegalArgumentException("bad amount");
        money = money + amount;
    }
}
