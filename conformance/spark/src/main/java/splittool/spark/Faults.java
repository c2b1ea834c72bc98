package splittool.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs applications that fail, and writes their Parquet and ORC. */
final class Faults {
  private Faults() {}

  /** Runs a job over the directory "from", and leaves its event log and its log in "to". Returns its error, or "". */
  static String run(JsonNode request) throws IOException {
    Path to = Path.of(request.get("to").asText());
    SparkConf conf = Main.localConf("orders")
        .setMaster("local[2,2]")
        .set("spark.log.level", "INFO")
        .set("spark.eventLog.enabled", "true")
        .set("spark.eventLog.dir", Files.createDirectories(to.resolve("eventlog")).toString())
        .set("spark.sql.files.maxPartitionBytes", "16k")
        .set("spark.sql.files.openCostInBytes", "1k")
        // Or else an OutOfMemoryError ends this JVM.
        .set("spark.executor.killOnFatalError.depth", "0");
    PrintStream stderr = System.err;
    try (PrintStream log = new PrintStream(to.resolve("driver.log").toFile(), StandardCharsets.UTF_8)) {
      System.setErr(log);
      SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
      try {
        job(spark, request);
        return "";
      } catch (Exception e) {
        return e.toString();
      } finally {
        spark.stop();
        System.setErr(stderr);
      }
    }
  }

  private static void job(SparkSession spark, JsonNode request) {
    String job = request.get("source").asText();
    String input = request.get("from").asText();
    if (request.has("options")) {
      spark.read().format(job).option("mode", "FAILFAST").schema(request.at("/options/schema").asText()).load(input)
          .selectExpr("sum(cast(quantity as int))", "max(item)").collectAsList();
      return;
    }
    JavaRDD<String> lines = new JavaSparkContext(spark.sparkContext()).textFile(input, 7);
    JavaRDD<Integer> numbers = switch (job) {
      case "parse" -> lines.map(line -> Integer.parseInt(line.split(",")[2]));
      case "load-class" -> lines.mapPartitions(all -> List.of(Class.forName("shop.Prices").hashCode()).iterator());
      case "square" -> lines.map(line -> new long[Math.min(line.length(), 40_000) * Math.min(line.length(), 40_000)].length);
      case "hoard" -> lines.map(line -> new long[1 << 30].length);
      default -> throw new IllegalArgumentException("unknown job " + job);
    };
    numbers.reduce(Integer::sum);
  }

  /**
   * Replaces each CSV file of "paths" with one in the format "source". "words" has the schema of each.
   * For each Parquet file, it returns where the second column is in each row group.
   */
  static List<List<Map<String, Long>>> writeColumns(JsonNode request) throws IOException {
    String format = request.get("source").asText();
    List<List<Map<String, Long>>> chunks = new ArrayList<>();
    SparkSession spark = SparkSession.builder().config(Main.localConf("write")).getOrCreate();
    try {
      for (int i = 0; i < request.get("paths").size(); i++) {
        Path file = Path.of(request.get("paths").get(i).asText());
        Path out = Files.createTempDirectory("columns");
        spark.read().schema(request.get("words").get(i).asText()).csv(file.toString())
            .write().mode("overwrite").format(format).option("compression", "snappy")
            .option("parquet.enable.dictionary", "false").option("parquet.block.row.count.limit", "500")
            .option("orc.stripe.row.count", "500").option("orc.rows.between.memory.checks", "100")
            .save(out.toString());
        Files.delete(file);
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(out, "part-*")) {
          Files.move(parts.iterator().next(), file);
        }
        chunks.add(format.equals("parquet") ? chunksOf(file) : List.of());
      }
    } finally {
      spark.stop();
    }
    return chunks;
  }

  private static List<Map<String, Long>> chunksOf(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      return reader.getRowGroups().stream().map(group -> group.getColumns().get(1))
          .map(chunk -> Map.of("start", chunk.getStartingPos(), "length", chunk.getTotalSize())).toList();
    }
  }
}
