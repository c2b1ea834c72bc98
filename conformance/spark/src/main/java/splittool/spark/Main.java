package splittool.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.spark.SparkConf;

/** Reads a JSON request from each line, and answers it on one line with "result" or "error". */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    ObjectMapper json = new ObjectMapper();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Object answer;
      try {
        answer = Map.of("result", answer(json.readTree(line)));
      } catch (Exception | AssertionError e) {
        answer = Map.of("error", e.toString());
      }
      System.out.println(json.writeValueAsString(answer));
    }
    System.exit(0);
  }

  private static Object answer(JsonNode request) throws Exception {
    return switch (request.get("op").asText()) {
      case "spark" -> Partitions.ofTextFile(request);
      case "spark-sql" -> Partitions.ofFileSource(request);
      case "binary-files", "whole-text-files" -> Partitions.ofWholeFiles(request);
      case "read" -> Partitions.read(request);
      case "rows" -> Rows.writeAndRead(request);
      case "fail" -> Faults.run(request);
      case "columns" -> Faults.writeColumns(request);
      case "log" -> Logs.run(request);
      case "compress" -> Logs.compress(request);
      default -> throw new IllegalArgumentException("unknown request " + request);
    };
  }

  /** Returns the settings of a Spark with one thread that listens only on loopback. */
  static SparkConf localConf(String name) {
    return new SparkConf()
        .setMaster("local")
        .setAppName(name)
        .set("spark.driver.host", "localhost")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false");
  }
}
