import java.io.*;
import java.util.*;
import java.util.stream.*;

/** Uses what beginners' programs use, so that the classes behind it can be archived. */
public class WarmUp {
    public static void main(String[] arguments) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("1 2,5 tres\nAño dos\n".getBytes()));
        int whole = scanner.nextInt();
        boolean hasDecimal = scanner.hasNextDouble();
        String words = scanner.next() + scanner.nextLine() + scanner.nextLine().trim().toUpperCase();
        double decimal = new Scanner("2.5").nextDouble() + Math.random() + new Random().nextInt(9);
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        List<String> list = new ArrayList<>(Arrays.asList(words.split("\\s+")));
        Collections.shuffle(list);
        list.sort((one, other) -> one.compareTo(other));
        Set<Character> letters = new TreeSet<>(new LinkedHashSet<>(new HashSet<>(Arrays.asList('a', 'b'))));
        String joined = list.stream().map(String::toLowerCase).filter(word -> word.matches("[a-z]*\\d?"))
            .collect(Collectors.joining(", "));
        System.out.printf("%d %5s %.2f %b %s%n", whole, joined, decimal, hasDecimal, letters);
        System.out.println(String.join(" ", new LinkedList<>(list)) + words.chars().distinct().count() + reader.markSupported());
    }
}
