package grade_driver;

import java.lang.reflect.Method;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the JUnit 5 tests that the task names, and reports each. */
public final class RunJUnit5 implements TestExecutionListener {
    private boolean ran;
    private boolean skipped;
    private Throwable failure;

    public static void main(String[] args) throws Exception {
        String[] task = Reporter.takeTask();
        Reporter reporter = new Reporter();
        // Nothing is looked up on the class path, where the student's files are too.
        Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build());
        for (int at = 0; at < task.length; at += Reporter.WORDS) {
            Class<?> owner = Class.forName(args[0] + task[at + 2], false, RunJUnit5.class.getClassLoader());
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
            for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals(task[at + 3])) {
                        request.selectors(DiscoverySelectors.selectMethod(owner, method));
                    }
                }
            }
            RunJUnit5 listener = new RunJUnit5();
            launcher.execute(request.build(), listener);
            reporter.tested(task[at], listener.ran && !listener.skipped, listener.failure);
        }
        reporter.end();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        ran |= test.isTest();
        skipped |= result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (failure == null && result.getStatus() == TestExecutionResult.Status.FAILED) {
            failure = result.getThrowable().orElse(new AssertionError());
        }
    }
}
