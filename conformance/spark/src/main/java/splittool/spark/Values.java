package splittool.spark;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Draws values of Spark's types, and spells them for JSON. */
final class Values {
  private static final String[] WORDS = {"", "a", "split", "\"\\", "\t\n\0", "\u00e9\u65e5", "\ud83d\ude00", "<&>"};
  private static final double[] ODD_FLOATS = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, Float.MAX_VALUE
  };

  private Values() {}

  /** Returns rows whose first column is their number. Each column has spells that suit one encoding or another. */
  static List<Row> rows(StructType schema, int count, Random random) {
    Object[][] cells = new Object[count][schema.size()];
    for (int column = 1; column < schema.size(); column++) {
      DataType type = schema.fields()[column].dataType();
      for (int row = 0; row < count; ) {
        int spell = random.nextInt(6);
        long seed = random.nextLong();
        for (int end = Math.min(count, row + 1 + random.nextInt(120)); row < end; row++) {
          cells[row][column] = switch (spell) {
            case 0 -> drawOrNull(type, new Random(seed));
            case 1 -> drawOrNull(type, new Random(seed * random.nextInt(1, 6)));
            case 2 -> draw(type, random);
            default -> drawOrNull(type, random);
          };
        }
      }
    }
    List<Row> rows = new ArrayList<>();
    for (Object[] row : cells) {
      row[0] = (long) rows.size();
      rows.add(RowFactory.create(row));
    }
    return rows;
  }

  private static Object drawOrNull(DataType type, Random random) {
    return random.nextInt(7) == 0 ? null : draw(type, random);
  }

  private static Object draw(DataType type, Random random) {
    if (type instanceof StructType struct) {
      List<Object> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        fields.add(drawOrNull(field.dataType(), random));
      }
      return RowFactory.create(fields.toArray());
    } else if (type instanceof ArrayType array) {
      List<Object> items = new ArrayList<>();
      for (int n = random.nextInt(4); n > 0; n--) {
        items.add(drawOrNull(array.elementType(), random));
      }
      return CollectionConverters.asScala(items).toSeq();
    } else if (type instanceof MapType map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (int n = random.nextInt(4); n > 0; n--) {
        entries.put(draw(map.keyType(), random), drawOrNull(map.valueType(), random));
      }
      return CollectionConverters.asScala(entries);
    } else if (type instanceof DecimalType decimal) {
      BigInteger digits = new BigInteger(130, random).mod(BigInteger.TEN.pow(1 + random.nextInt(decimal.precision())));
      return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
    }
    return switch (type.simpleString()) {
      case "boolean" -> random.nextBoolean();
      case "tinyint" -> (byte) random.nextInt();
      case "smallint" -> (short) random.nextInt();
      case "int" -> random.nextInt(30) == 0 ? random.nextInt() : random.nextInt(-20, 200); // ORC patches outliers
      case "bigint" -> random.nextLong() >> random.nextInt(64);
      case "float" -> (float) fraction(random);
      case "double" -> fraction(random);
      case "string" -> WORDS[random.nextInt(WORDS.length)].repeat(random.nextInt(4)) + WORDS[random.nextInt(3)];
      case "binary" -> new BigInteger(random.nextInt(100), random).toByteArray();
      case "date" -> LocalDate.ofEpochDay(random.nextInt(-135_000, 2_900_000)); // the years 1600 to 9909
      case "timestamp" -> instant(random);
      case "timestamp_ntz" -> LocalDateTime.ofInstant(instant(random), ZoneOffset.UTC);
      default -> throw new IllegalArgumentException("cannot draw " + type);
    };
  }

  private static double fraction(Random random) {
    return random.nextInt(10) == 0
        ? ODD_FLOATS[random.nextInt(ODD_FLOATS.length)]
        : random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
  }

  /** Returns a time from 1903 to 2096, in whole seconds, milliseconds or microseconds. */
  private static Instant instant(Random random) {
    int step = new int[] {1_000_000_000, 1_000_000, 1_000}[random.nextInt(3)];
    long seconds = random.nextLong(-2_100_000_000L, 4_000_000_000L);
    return Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / step * step);
  }

  /** Java 17 does not always print a float's shortest form, so a float is given as its width and its text. */
  static Object spell(Object value) {
    if (value instanceof Row row) {
      Map<String, Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < row.size(); i++) {
        fields.put(row.schema().fields()[i].name(), spell(row.get(i)));
      }
      return fields;
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<String, Object> entries = new LinkedHashMap<>();
      CollectionConverters.asJava(map).forEach((key, item) -> entries.put(key.toString(), spell(item)));
      return entries;
    } else if (value instanceof scala.collection.Seq<?> items) {
      return CollectionConverters.asJava(items).stream().map(Values::spell).toList();
    } else if (value instanceof Float f && Float.isFinite(f)) {
      return "float32 " + f;
    } else if (value instanceof Double d && Double.isFinite(d)) {
      return "float64 " + d;
    } else if (value instanceof Instant instant) {
      return spell(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value instanceof LocalDate ? value.toString() : value;
  }
}
