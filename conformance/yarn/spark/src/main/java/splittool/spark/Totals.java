package splittool.spark;

import org.apache.spark.sql.SparkSession;

/** Prints its application's id, and adds up the amounts in a directory of CSV. A bad amount fails it. */
public final class Totals {
  private Totals() {}

  /** Takes the directory. */
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      System.out.println(spark.sparkContext().applicationId());
      spark.read().schema("item STRING, amount INT").option("mode", "FAILFAST").csv(args[0])
          .groupBy().sum("amount").show();
    } finally {
      spark.stop();
    }
  }
}
