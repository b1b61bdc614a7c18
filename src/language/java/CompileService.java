import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Runs javac for each line of input, whose arguments NUL divides, and answers with one byte. */
public class CompileService {
    public static void main(String[] args) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        OutputStream unheard = OutputStream.nullOutputStream();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            System.out.write(compiler.run(null, unheard, unheard, line.split("\0")));
            System.out.flush();
        }
    }
}
