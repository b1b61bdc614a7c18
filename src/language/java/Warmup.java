import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.text.DecimalFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does what beginners' programs do, so that the JDK classes behind it can be archived. */
public class Warmup {
    private enum Colour { RED, GREEN }

    public static void main(String[] args) throws Exception {
        read();
        collect();
        Warmup.class.getMethod("print", int.class).invoke(null, args.length);
    }

    private static void read() throws Exception {
        System.console();
        new Scanner(System.in).hasNext();
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        try (Scanner scanner = new Scanner(new StringReader("1 2.5 word\nline\n"))) {
            if (scanner.hasNextInt() && scanner.nextInt() > 0 && scanner.hasNextDouble()) {
                scanner.nextDouble();
            }
            scanner.next().trim().toLowerCase().equalsIgnoreCase("q");
            scanner.nextLine();
            scanner.hasNextLine();
            Integer.parseInt("word");
        } catch (NumberFormatException | java.util.InputMismatchException expected) {
            expected.printStackTrace();
        }
        "1 2".split("\\s+")[0].matches("[-+]?[0-9]*\\d+(\\.\\d+)?|[qQ]");
        "a b".replaceAll("[^a-z]", "");
        new StringTokenizer("a b").nextToken();
    }

    private static void collect() {
        List<Integer> numbers = new ArrayList<>(Arrays.asList(3, 1, new Random().nextInt(9)));
        Collections.sort(numbers);
        Map<Integer, Integer> counts = new HashMap<>();
        for (int number : new LinkedList<>(new TreeSet<>(new HashSet<>(numbers)))) {
            counts.merge(number, 1, Integer::sum);
        }
        new ArrayDeque<>(counts.keySet()).forEach(number -> Math.sqrt(number + Math.random()));
        numbers.stream().distinct().map(String::valueOf).collect(Collectors.joining(" "));
        numbers.stream().sorted().filter(number -> number > 1).collect(Collectors.toList());
        numbers.stream().mapToInt(Integer::intValue).sum();
        IntStream.range(0, 3).map(number -> number + 1).allMatch(number -> number > 0);
        int[] array = IntStream.rangeClosed(1, 3).toArray();
        Arrays.sort(array);
        System.out.println(new StringJoiner(",").add(Arrays.toString(array)).add(counts.toString()));
    }

    public static void print(int number) {
        String text = "text" + number;
        System.out.println(text + " ");
        System.out.println(text + text);
        System.out.println(text + number + " " + 2.5 + Colour.RED);
        System.out.printf("%3d %-5s %.2f %c%n", number, text, 2.5, 'c');
        new PrintWriter(System.out, true).println(new DecimalFormat("0.00").format(2.5));
    }
}
