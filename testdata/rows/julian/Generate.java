import java.nio.file.*;
import org.apache.spark.sql.*;

/** Writes dates in the hybrid calendar, and prints what Spark reads back. Run it here, with Spark's jars. */
public class Generate {
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().master("local[1]").config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC").config("spark.sql.datetime.java8API.enabled", true).getOrCreate();
    Dataset<Row> rows = spark.sql("select date(d) day, timestamp(d || ' 12:34:56') instant, to_timestamp_ntz(d || ' 12:34:56') clock"
        + " from values '0001-01-01', '0200-03-01', '1000-02-28', '1500-03-01', '1582-10-04', '1582-10-15', '2026-12-01' t(d)");
    for (String name : new String[] {"default.orc", "legacy.parquet", "legacy-micros.parquet"}) {
      String format = name.split("\\.")[1], mode = name.startsWith("legacy") ? "LEGACY" : "CORRECTED";
      for (String key : new String[] {"parquet.datetime", "parquet.int96"}) {
        spark.conf().set("spark.sql." + key + "RebaseModeInWrite", mode);
      }
      spark.conf().set("spark.sql.parquet.outputTimestampType", name.contains("micros") ? "TIMESTAMP_MICROS" : "INT96");
      Path dir = Files.createTempDirectory("julian").resolve("out");
      rows.coalesce(1).write().format(format).save(dir.toString());
      Files.copy(Files.newDirectoryStream(dir, "part-*").iterator().next(), Path.of(name), StandardCopyOption.REPLACE_EXISTING);
      System.out.println(name + " " + spark.read().format(format).load(name).collectAsList());
    }
    spark.stop();
  }
}
