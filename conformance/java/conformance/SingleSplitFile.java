package conformance;

import java.io.DataInputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Writes and reads the one job.split of Hadoop 0.20, through its JobClient. */
final class SingleSplitFile extends SplitFiles {
  private static final String JOB_CLIENT = "org.apache.hadoop.mapred.JobClient";

  /** JobClient takes splits only from an input format that it constructs itself. */
  static final class Given extends TextInputFormat implements InputFormat<Void, Void> {
    private static List<Sample> samples;

    @Override
    public List<org.apache.hadoop.mapreduce.InputSplit> getSplits(JobContext job) {
      return samples.stream().map(sample -> (org.apache.hadoop.mapreduce.InputSplit) sample.object).toList();
    }

    @Override
    public InputSplit[] getSplits(JobConf job, int hint) {
      return samples.stream().map(sample -> sample.object).toArray(InputSplit[]::new);
    }

    @Override
    public RecordReader<Void, Void> getRecordReader(InputSplit split, JobConf job, Reporter reporter) {
      throw new UnsupportedOperationException("these splits are only written");
    }
  }

  @Override
  void write(Path dir, JobConf conf, List<Sample> samples) throws Exception {
    samples.sort(Comparator.comparingLong(Sample::length).reversed());
    Given.samples = samples;
    conf.setInputFormat(Given.class);
    conf.set("mapreduce.inputformat.class", Given.class.getName());
    Path file = new Path(dir, "job.split");
    if (samples.get(0).object instanceof InputSplit) {
      Reflect.call(Reflect.make(JOB_CLIENT), "writeOldSplits", conf, file);
    } else {
      Object context = Reflect.make("org.apache.hadoop.mapred.JobContext", conf, null);
      Reflect.call(Reflect.make(JOB_CLIENT), "writeNewSplits", context, file);
    }
  }

  @Override
  List<Task> read(Path dir, JobConf conf) throws Exception {
    List<Task> tasks = new ArrayList<>();
    try (DataInputStream in = FileSystem.getLocal(conf).open(new Path(dir, "job.split"))) {
      for (Object raw : (Object[]) Reflect.call(Class.forName(JOB_CLIENT), "readSplitFile", in)) {
        BytesWritable bytes = (BytesWritable) Reflect.call(raw, "getBytes");
        DataInputBuffer body = new DataInputBuffer();
        body.reset(bytes.getBytes(), bytes.getLength());
        String className = (String) Reflect.call(raw, "getClassName");
        Object split = ReflectionUtils.newInstance(conf.getClassByName(className), conf);
        ((Writable) split).readFields(body);
        String[] hosts = (String[]) Reflect.call(raw, "getLocations");
        tasks.add(Task.of(null, (long) Reflect.call(raw, "getDataLength"), hosts, split));
      }
    }
    return tasks;
  }
}
