package grade_driver;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the JUnit 4 tests that the task names, and reports each. */
public final class RunJUnit4 {
    public static void main(String[] args) throws Exception {
        String[] task = Reporter.takeTask();
        Reporter reporter = new Reporter();
        for (int at = 0; at < task.length; at += Reporter.WORDS) {
            Class<?> owner = Class.forName(args[0] + task[at + 2], false, RunJUnit4.class.getClassLoader());
            boolean[] skipped = {false};
            JUnitCore core = new JUnitCore();
            core.addListener(new RunListener() {
                @Override
                public void testAssumptionFailure(Failure failure) {
                    skipped[0] = true;
                }
            });
            Result result = core.run(Request.aClass(owner).filterWith(named(task[at + 3])));
            Throwable failure = result.wasSuccessful() ? null : result.getFailures().get(0).getException();
            reporter.tested(task[at], result.getRunCount() > 0 && !skipped[0], failure);
        }
        reporter.end();
    }

    /** Chooses a method, with each of its sets of parameters. */
    private static Filter named(String method) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                String name = test.getMethodName();
                return name == null || name.equals(method) || name.startsWith(method + "[");
            }

            @Override
            public String describe() {
                return method;
            }
        };
    }
}
