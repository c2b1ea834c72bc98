package conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;

/** Seeded values that reach the corners of each encoding. */
final class Dice {
  private static final Random RANDOM = new Random();

  private Dice() {}

  static void seed(long seed) {
    RANDOM.setSeed(seed);
  }

  static boolean coin() {
    return RANDOM.nextBoolean();
  }

  static int below(int bound) {
    return RANDOM.nextInt(bound);
  }

  /** Any width is as likely as another, and a few dozen sizes still add up without overflow. */
  static long size() {
    return RANDOM.nextLong() >>> (7 + below(57));
  }

  static long anyLong() {
    return RANDOM.nextLong() >> below(64);
  }

  static int anyInt() {
    return RANDOM.nextInt() >> below(32);
  }

  static byte[] bytes() {
    byte[] bytes = new byte[below(20)];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  static String oneOf(String... choices) {
    return choices[below(choices.length)];
  }

  /** Java's three string encodings differ on characters above U+FFFF. */
  static String word() {
    return oneOf("part-", "dt=", "caf\u00e9 ", "\u6570\u636e", "\ud83d\ude00", "50%\"") + below(1000);
  }

  /** They also differ on U+0000. */
  static String text() {
    return oneOf("", "id >= " + anyInt(), word(), word() + "\0\n\\");
  }

  /** Some paths pass 127 and 255 bytes, where their length prefixes change shape. */
  static Path path() {
    String deep = below(8) == 0 ? "deep/".repeat(below(70)) : "";
    return new Path(oneOf("hdfs://nn1:8020/", "s3a://lake/") + deep + word() + "/" + word());
  }

  static String host() {
    return "dn" + below(100) + ".example.net";
  }

  static String[] hosts() throws Exception {
    return some(0, Dice::host).toArray(String[]::new);
  }

  /** Draws between least and three values. */
  static <T> List<T> some(int least, Callable<T> draw) throws Exception {
    List<T> values = new ArrayList<>();
    for (int n = least + below(4 - least); n > 0; n--) {
      values.add(draw.call());
    }
    return values;
  }
}
