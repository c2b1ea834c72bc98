package conformance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/** Writes and reads a job's two files with the code that Hadoop's client, master and map tasks run. */
class SplitFiles {
  /** One map task's split. The offset is null where the file has none. */
  record Task(Long offset, long inputLength, String[] locations, String splitClass, String body, String text) {
    static Task of(Long offset, long inputLength, String[] locations, Object split) {
      return new Task(offset, inputLength, locations, split.getClass().getName(), rewrite(split), print(split));
    }

    /** What a map task logs after "Processing split: ". */
    private static String print(Object split) {
      try {
        return split.toString();
      } catch (RuntimeException | LinkageError e) {
        return "cannot be printed: " + e;
      }
    }

    /** What the object writes in its turn shows what it took from the file. */
    private static String rewrite(Object split) {
      DataOutputBuffer out = new DataOutputBuffer();
      try {
        ((Writable) split).write(out);
      } catch (Exception e) {
        // A map task never writes its split, so this is no failure of Hadoop's.
        return "cannot be written again: " + e.getClass().getName();
      }
      return HexFormat.of().formatHex(out.getData(), 0, out.getLength());
    }
  }

  /** Writes the samples, which it may reorder as the release's client does. */
  void write(Path dir, JobConf conf, List<Sample> samples) throws Exception {
    Object[] splits = samples.stream().map(sample -> sample.object).toArray();
    FileSystem local = FileSystem.getLocal(conf);
    if (splits[0] instanceof InputSplit) {
      JobSplitWriter.createSplitFiles(dir, conf, local, Arrays.copyOf(splits, splits.length, InputSplit[].class));
    } else {
      JobSplitWriter.createSplitFiles(dir, conf, local,
          Arrays.copyOf(splits, splits.length, org.apache.hadoop.mapreduce.InputSplit[].class));
    }
  }

  List<Task> read(Path dir, JobConf conf) throws Exception {
    Object mapTask = Reflect.make("org.apache.hadoop.mapred.MapTask");
    Reflect.set(mapTask, "conf", conf);
    List<Task> tasks = new ArrayList<>();
    for (TaskSplitMetaInfo entry :
        SplitMetaInfoReader.readSplitMetaInfo(new JobID("0", 1), FileSystem.getLocal(conf), conf, dir)) {
      Path file = new Path(entry.getSplitLocation());
      Object split = Reflect.call(mapTask, "getSplitDetails", file, entry.getStartOffset());
      tasks.add(Task.of(entry.getStartOffset(), entry.getInputDataLength(), entry.getLocations(), split));
    }
    return tasks;
  }
}
