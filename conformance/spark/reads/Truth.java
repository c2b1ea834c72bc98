import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.rdd.HadoopPartition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;

/** Notes the ranges of each task as it starts, from the scheduler's own RDD. That needs local mode. */
public final class Truth implements SparkPlugin {
  public record Range(String path, long start, long length) {}

  public record Task(String query, int stage, int index, List<Range> inputs) {}

  static final String QUERY = "splittool.query";
  static final Map<List<Integer>, Task> TASKS = new ConcurrentHashMap<>();
  static volatile SparkContext context;

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void onTaskStart() {
        TaskContext task = TaskContext.get();
        var stage = context.dagScheduler().stageIdToStage().get(task.stageId());
        if (stage.isDefined()) { // else its job has failed already
          List<Range> ranges = new ArrayList<>();
          follow(stage.get().rdd(), task.partitionId(), ranges);
          TASKS.put(List.of(task.stageId(), task.partitionId()),
              new Task(task.getLocalProperty(QUERY), task.stageId(), task.partitionId(), ranges));
        }
      }
    };
  }

  private static void follow(RDD<?> rdd, int index, List<Range> ranges) {
    Partition partition = rdd.dependencies().isEmpty() ? rdd.partitions()[index] : null; // a child shares its parent's
    if (partition instanceof DataSourceRDDPartition v2) {
      partition = (Partition) v2.inputPartitions().head();
    }
    if (partition instanceof FilePartition packed) {
      for (var file : packed.files()) {
        ranges.add(new Range(file.toPath().toString(), file.start(), file.length()));
      }
    } else if (partition instanceof HadoopPartition hadoop) {
      FileSplit split = (FileSplit) hadoop.inputSplit().value();
      ranges.add(new Range(split.getPath().toString(), split.getStart(), split.getLength()));
    }
    for (var all = rdd.dependencies().iterator(); all.hasNext(); ) {
      if (all.next() instanceof NarrowDependency<?> narrow) {
        for (var parents = narrow.getParents(index).iterator(); parents.hasNext(); ) {
          follow(narrow.rdd(), (Integer) parents.next(), ranges);
        }
      }
    }
  }
}
