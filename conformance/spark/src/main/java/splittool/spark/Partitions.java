package splittool.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.spark.SparkContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.deploy.SparkSubmitArguments;
import org.apache.spark.rdd.HadoopPartition;
import org.apache.spark.rdd.NewHadoopPartition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.collection.immutable.Map$;
import scala.jdk.javaapi.CollectionConverters;

/** Asks Spark for the partitions of "paths" under "settings". Only read runs tasks. */
final class Partitions {
  record Range(String path, long start, long length) {}

  record Partition(List<Range> inputs, List<String> locations) {}

  private static SparkSession spark;
  private static Configuration hadoopDefaults;
  private static final List<String> changed = new ArrayList<>();

  private Partitions() {}

  static List<Partition> ofTextFile(JsonNode request) {
    SparkContext context = configure(request).sparkContext();
    RDD<?> lines = context.textFile(String.join(",", paths(request)), minPartitions(request, context));
    RDD<?> input = lines.dependencies().head().rdd();
    List<Partition> partitions = new ArrayList<>();
    for (org.apache.spark.Partition p : input.partitions()) {
      FileSplit split = (FileSplit) ((HadoopPartition) p).inputSplit().value();
      Range range = new Range(split.getPath().toString(), split.getStart(), split.getLength());
      partitions.add(new Partition(List.of(range), CollectionConverters.asJava(input.preferredLocations(p))));
    }
    return partitions;
  }

  static List<Partition> ofWholeFiles(JsonNode request) {
    SparkContext context = configure(request).sparkContext();
    String paths = String.join(",", paths(request));
    int least = minPartitions(request, context);
    RDD<?> input = request.get("op").asText().equals("binary-files")
        ? context.binaryFiles(paths, least)
        : context.wholeTextFiles(paths, least).dependencies().head().rdd();
    List<Partition> partitions = new ArrayList<>();
    for (org.apache.spark.Partition p : input.partitions()) {
      var split = (CombineFileSplit) ((NewHadoopPartition) p).serializableHadoopSplit().value();
      List<Range> ranges = new ArrayList<>();
      for (int i = 0; i < split.getNumPaths(); i++) {
        ranges.add(new Range(split.getPath(i).toString(), split.getOffset(i), split.getLength(i)));
      }
      partitions.add(new Partition(ranges, CollectionConverters.asJava(input.preferredLocations(p))));
    }
    return partitions;
  }

  private static int minPartitions(JsonNode request, SparkContext context) {
    return request.path("options").path("minPartitions").asInt(context.defaultMinPartitions());
  }

  static List<Partition> ofFileSource(JsonNode request) {
    DataFrameReader reader = configure(request).read()
        .format(request.path("source").asText("text"))
        .schema("value string") // or Spark would read the files to find one
        .option("recursiveFileLookup", request.path("recursive").asBoolean());
    request.path("options").properties().forEach(option -> reader.option(option.getKey(), option.getValue().asText()));
    RDD<?> rows = reader.load(paths(request)).queryExecution().toRdd();
    List<Partition> partitions = new ArrayList<>();
    for (org.apache.spark.Partition p : rows.partitions()) {
      FilePartition partition = (FilePartition) p;
      List<Range> ranges = new ArrayList<>();
      for (PartitionedFile file : partition.files()) {
        ranges.add(new Range(file.toPath().toString(), file.start(), file.length()));
      }
      partitions.add(new Partition(ranges, List.of(partition.preferredLocations())));
    }
    return partitions;
  }

  /** Returns the lines that each task reads, with the settings that spark-submit takes from "words". */
  static List<List<String>> read(JsonNode request) {
    List<String> line = new ArrayList<>();
    request.path("words").forEach(word -> line.add(word.asText()));
    line.addAll(List.of("--class", "unused", "unused.jar"));
    var submit = new SparkSubmitArguments(CollectionConverters.asScala(line).toSeq(), Map$.MODULE$.empty());
    ObjectNode settings = request.withObject("/settings");
    CollectionConverters.asJava(submit.sparkProperties()).forEach(settings::put);
    return configure(request).read().text(paths(request)).as(Encoders.STRING()).toJavaRDD().glom().collect();
  }

  private static String[] paths(JsonNode request) {
    return request.get("paths").valueStream().map(JsonNode::asText).toArray(String[]::new);
  }

  /** Starting Spark takes seconds, so one context serves all requests, and its settings are replaced. */
  static SparkSession configure(JsonNode request) {
    if (spark == null) {
      spark = SparkSession.builder()
          .config(Main.localConf("partitions"))
          .config("spark.hadoop.fs.blocks.impl", BlockFileSystem.class.getName())
          .config("spark.hadoop.fs.file.impl.disable.cache", true) // it keeps its block size
          .config("spark.sql.sources.parallelPartitionDiscovery.threshold", 1000)
          .getOrCreate();
      hadoopDefaults = new Configuration(spark.sparkContext().hadoopConfiguration());
    }
    SparkContext context = spark.sparkContext();
    for (String key : changed) {
      context.conf().remove(key);
      spark.sessionState().conf().unsetConf(key);
    }
    changed.clear();
    for (var setting : request.path("settings").properties()) {
      changed.add(setting.getKey());
      if (setting.getKey().startsWith("spark.sql.")) {
        spark.conf().set(setting.getKey(), setting.getValue().asText());
      } else {
        context.conf().set(setting.getKey(), setting.getValue().asText());
      }
    }
    Configuration hadoop = context.hadoopConfiguration();
    hadoop.clear();
    hadoopDefaults.forEach(entry -> hadoop.set(entry.getKey(), entry.getValue()));
    SparkHadoopUtil.get().appendSparkHadoopConfigs(context.conf(), hadoop);
    return spark;
  }
}
