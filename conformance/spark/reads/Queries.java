import static org.apache.spark.sql.functions.expr;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs random queries over random trees below lake/, and writes truth.json. It takes a seed and a number of rounds. */
public final class Queries {
  private static final String[] SHAPES = {
    "plain", "whole", "pruned", "partitioned", "union", "self-union", "join", "broadcast", "coalesce", "cached",
    "limit", "paths", "rdd", "bucketed", "textFile", "aggregate", "failing", "failing textFile",
  };
  private static final String[] FORMATS = {"csv", "json", "text", "parquet", "orc"};
  private static final int MODELS = 3;
  private static final String FAILURE = "meant to fail";

  private final SparkSession spark;
  private final Random dice;
  private final List<String> about = new ArrayList<>();
  private int trees;

  private Queries(SparkSession spark, long seed) {
    this.spark = spark;
    this.dice = new Random(seed);
  }

  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().master("local[4,2]").appName("queries")
        .config("spark.driver.host", "localhost").config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false).config("spark.plugins", "Truth").config("spark.hadoop.fs.hdfs.impl", "Lake")
        .config("spark.eventLog.enabled", true).config("spark.eventLog.dir", "events")
        .config("spark.eventLog.compress", false).config("spark.eventLog.rolling.enabled", false)
        .config("spark.sql.shuffle.partitions", 2).getOrCreate();
    Truth.context = spark.sparkContext();
    Queries queries = new Queries(spark, Long.parseLong(args[0]));
    queries.writeModels();
    for (int round = 0; round < Integer.parseInt(args[1]); round++) {
      for (String shape : SHAPES) {
        queries.runOne(shape);
      }
    }
    spark.stop();
    new ObjectMapper().writeValue(new File("truth.json"), Truth.TASKS.values());
    System.exit(0);
  }

  /** Writes the files of which trees hold copies, and a bucketed table. */
  private void writeModels() {
    Dataset<Row> rows = spark.range(0, 1500, 1, 1).selectExpr("md5(string(id)) as value", "int(sqrt(id / 170)) as model");
    rows.write().partitionBy("model").parquet("models/parquet");
    rows.write().partitionBy("model").orc("models/orc");
    rows.drop("model").write().bucketBy(3, "value").option("path", new File("lake/buckets").getAbsolutePath()).saveAsTable("written");
    spark.sql("create table buckets (value string) using parquet clustered by (value) into 3 buckets location '"
        + Lake.ADDRESS + "/lake/buckets'");
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[dice.nextInt(choices.length)];
  }

  private void set(String key, String... values) {
    String value = pick(values);
    spark.conf().set("spark.sql." + key, value);
    about.add(key + "=" + value);
  }

  private void writeFile(Path stem, String format, int size) throws IOException {
    if (format.equals("parquet") || format.equals("orc")) {
      File[] model = new File("models/" + format + "/model=" + size % MODELS).listFiles((dir, name) -> name.startsWith("part"));
      Files.copy(model[0].toPath(), Path.of(stem + "." + format));
      return;
    }
    boolean gzip = dice.nextInt(8) == 0;
    OutputStream file = Files.newOutputStream(Path.of(stem + "." + format + (gzip ? ".gz" : "")));
    try (OutputStream out = gzip ? new GZIPOutputStream(file) : file) {
      String line = format.equals("json") ? "{\"value\":\"%08d\"}\n" : "%020d\n";
      for (int i = dice.nextInt(10) == 0 ? size : 0; i < size; i++) {
        out.write(line.formatted(i).getBytes());
      }
    }
  }

  /** Writes a tree with so many directories named like day=1, or none, and returns its address. */
  private String tree(String format, int days) throws IOException {
    String root = "lake/t" + trees++;
    int equalSize = dice.nextInt(3) == 0 ? 1 + dice.nextInt(900) : 0;
    for (int day = 0; day < Math.max(days, 1); day++) {
      Path dir = Files.createDirectories(Path.of(days == 0 ? root : root + "/day=" + day));
      for (int i = dice.nextInt(days == 0 ? 7 : 2); i >= 0; i--) {
        writeFile(dir.resolve("part-" + i), format, equalSize > 0 ? equalSize : 1 + dice.nextInt(1200));
      }
    }
    if (dice.nextBoolean()) {
      Files.createFile(Path.of(root, "_SUCCESS"));
    }
    String address = dice.nextInt(6) == 0 ? "file:" + new File(root).getAbsolutePath() : Lake.ADDRESS + "/" + root;
    about.add(format + " " + address);
    return address;
  }

  private DataFrameReader reader(String format) {
    return spark.read().format(format).schema("value string");
  }

  private Dataset<Row> table(String format, int days) throws IOException {
    return reader(format).load(tree(format, days));
  }

  private void runOne(String shape) throws Exception {
    about.clear();
    set("files.maxPartitionBytes", "8192", "20000", "134217728");
    set("files.openCostInBytes", "0", "1000", "4194304");
    set("sources.useV1SourceList", "", "csv,json,text,parquet,orc", "csv,json,text,parquet,orc");
    set("adaptive.enabled", "true", "true", "false");
    set("files.minPartitionNum", "4", "4", "1", "7");
    if (dice.nextInt(3) > 0) {
      spark.conf().unset("spark.sql.files.minPartitionNum");
      about.remove(about.size() - 1);
    }
    Runnable action = prepare(shape, pick(FORMATS));
    spark.sparkContext().setLocalProperty(Truth.QUERY, shape + ": " + String.join(" ", about));
    try {
      action.run();
    } catch (Exception e) {
      if (!shape.startsWith("failing") || !e.toString().contains(FAILURE)) {
        throw e;
      }
    }
  }

  private Runnable prepare(String shape, String format) throws IOException {
    return switch (shape) {
      case "cached" -> {
        Dataset<Row> frame = table(format, 0).cache();
        yield () -> {
          frame.collectAsList();
          frame.union(frame).collectAsList();
        };
      }
      case "limit" -> {
        Dataset<Row> frame = table(format, 0);
        yield pick(() -> frame.show(3), () -> frame.limit(900).collectAsList(), (Runnable) () -> frame.limit(5).distinct().count());
      }
      case "rdd" -> {
        Dataset<Row> frame = table(format, pick(0, 3));
        yield () -> frame.rdd().count();
      }
      case "textFile", "failing textFile" -> {
        var lines = new JavaSparkContext(spark.sparkContext()).textFile(tree("text", 0), pick(1, 2, 5, 9));
        boolean fails = shape.startsWith("failing");
        yield () -> lines.foreach(line -> {
          if (fails && line.endsWith("0300")) {
            throw new IOException(FAILURE);
          }
        });
      }
      default -> frame(shape, format)::collectAsList;
    };
  }

  private Dataset<Row> frame(String shape, String format) throws IOException {
    return switch (shape) {
      case "plain" -> table(format, 0);
      case "whole" -> {
        String lines = pick("csv", "json", "text");
        yield reader(lines).option("multiLine", true).option("wholetext", true).load(tree(lines, 0));
      }
      case "partitioned" -> table(format, pick(2, 3, 4, 5, 12));
      case "pruned" -> table(format, pick(4, 9)).where(pick("day > 1", "day in (0, 3)", "day % 2 = 1", "day != 2"));
      case "union" -> table(format, 0).union(table(pick(format, pick(FORMATS)), 0));
      case "self-union" -> {
        Dataset<Row> days = table(format, 4);
        yield days.where("day >= 2").union(days.where("day < 3"));
      }
      case "join" -> table(format, 0).hint("merge").join(table(format, 0), "value").groupBy().count();
      case "broadcast" -> table(format, 0).join(table(format, 0).hint("broadcast"), "value").groupBy().count();
      case "coalesce" -> table(format, 0).coalesce(pick(1, 2, 3));
      case "paths" -> {
        String root = tree(format, 9);
        yield reader(format).load(dice.ints(0, 9).distinct().limit(pick(2, 6, 9)).mapToObj(day -> root + "/day=" + day).toArray(String[]::new));
      }
      case "bucketed" -> spark.table("buckets").groupBy("value").count();
      case "aggregate" -> table(format, pick(0, 6)).groupBy("value").count();
      case "failing" -> table(format, 0).where(expr("assert_true(spark_partition_id() != " + dice.nextInt(2) + ", '" + FAILURE + "') is null"));
      default -> throw new IllegalArgumentException(shape);
    };
  }
}
