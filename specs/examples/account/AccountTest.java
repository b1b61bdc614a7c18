import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.junit.Before;
import org.junit.Test;

public class AccountTest {
    private final Account account = new Account();

    @Before
    public void payIn() {
        account.deposit(100);
    }

    @Test
    public void allOfItCanBeWithdrawn() {
        assertTrue("60 of 100 cents should be paid out", account.withdraw(60));
        assertTrue("the last 40 cents should be paid out", account.withdraw(40));
        assertEquals("the balance", 0, account.balance());
    }

    @Test
    public void tooMuchChangesNothing() {
        assertFalse("101 of 100 cents should be refused", account.withdraw(101));
        assertEquals("the balance", 100, account.balance());
    }
}
