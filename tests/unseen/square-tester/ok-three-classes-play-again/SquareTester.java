public class SquareTester {
    public static void main(String[] args) {
        do {
            Square s = new Square();
            String t;
            while (!(t = Keyboard.ask("Positive integer or Q: ")).equalsIgnoreCase("q")) {
                if (t.matches("[1-9]\\d*")) s.add(Integer.parseInt(t));
                else System.out.println("That does not count.");
            }
            System.out.printf("That %s a magic square:%n%s%n", s.isMagic() ? "IS" : "ISN'T", s);
        } while (Keyboard.ask("Test another magic square? (y/n) ").equals("y"));
        System.out.println("Bye");
    }
}
