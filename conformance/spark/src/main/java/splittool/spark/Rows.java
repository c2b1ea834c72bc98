package splittool.spark;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;

/** Writes a file of seeded rows at "to", and says which of them each of many ranges gets. */
final class Rows {
  record Share(String reader, long start, long length, List<Long> ids) {}

  /** The rows are as Spark reads them back, in the order of their ids. */
  record Answer(List<Object> rows, List<Share> shares) {}

  private Rows() {}

  static Answer writeAndRead(JsonNode request) throws IOException {
    SparkSession spark = Partitions.configure(request);
    String format = request.get("source").asText();
    // spark-sql has this class. Only its short name needs the jar spark-avro.
    String source = format.equals("avro") ? "org.apache.spark.sql.avro.AvroFileFormat" : format;
    JsonNode options = request.get("options");
    Random random = new Random(options.get("seed").asLong());
    StructType schema = StructType.fromDDL(options.get("schema").asText());
    File file = new File(request.get("to").asText());

    File parts = Files.createTempDirectory("rows").resolve("parts").toFile();
    spark.createDataFrame(Values.rows(schema, options.get("rows").asInt(), random), schema)
        .coalesce(1).write().format(source).option("compression", request.get("codec").asText()).save(parts.getPath());
    Files.copy(parts.listFiles((dir, name) -> name.startsWith("part-"))[0].toPath(), file.toPath());

    List<Share> shares = cut(RangeReader.of(format, file, spark.sparkContext().hadoopConfiguration()), file, random);

    long most = file.length() / random.nextInt(2, 9) + random.nextInt(100);
    spark.conf().set("spark.sql.files.maxPartitionBytes", most);
    // Avro has no small integers, and Spark will not read its int as one.
    StructType known = format.equals("avro") ? null : schema;
    JavaRDD<Row> read = spark.read().format(source).schema(known).load(file.getPath()).javaRDD();
    List<List<Row>> tasks = read.glom().collect();
    TreeMap<Long, Object> rows = new TreeMap<>();
    for (int task = 0; task < tasks.size(); task++) {
      PartitionedFile[] ranges = ((FilePartition) read.partitions().get(task)).files();
      if (ranges.length != 1) {
        throw new AssertionError("expected one range in a partition, found " + ranges.length);
      }
      List<Long> ids = tasks.get(task).stream().map(row -> row.getLong(0)).toList();
      shares.add(new Share("Spark", ranges[0].start(), ranges[0].length(), ids));
      tasks.get(task).forEach(row -> rows.put(row.getLong(0), Values.spell(row)));
    }
    return new Answer(new ArrayList<>(rows.values()), shares);
  }

  /** Reads the pieces between cuts at and beside every edge, and then some ranges at random. */
  private static List<Share> cut(RangeReader reader, File file, Random random) throws IOException {
    long size = file.length();
    TreeSet<Long> cuts = new TreeSet<>(List.of(size));
    reader.edges().forEach(edge -> cuts.addAll(List.of(edge - 1, edge, edge + 1)));
    List<Share> shares = new ArrayList<>();
    long start = 0;
    for (long end : cuts.subSet(1L, size + 1)) {
      shares.add(new Share("the library", start, end - start, reader.ids(start, end - start)));
      start = end;
    }
    for (int n = 0; n < 5; n++) {
      start = random.nextLong(size);
      long length = 1 + random.nextLong(size - start);
      shares.add(new Share("the library", start, length, reader.ids(start, length)));
    }
    return shares;
  }
}
