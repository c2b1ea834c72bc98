package conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.util.ReflectionUtils;

/** Asks the input formats of Parquet, ORC and Avro for their splits, and writes ORC files to ask about. */
final class TableSplits {
  private TableSplits() {}

  static final class Row {
    long number;
  }

  /** Takes "write", a path, a seed and a number of stripes; or "split", a class, paths and settings. */
  static Object answer(JobConf conf, String[] args) throws Exception {
    if (args[0].equals("write")) {
      return write(conf, new Path("file", null, args[1]), new Random(Long.parseLong(args[2])), Integer.parseInt(args[3]));
    }
    conf.setBoolean("fs.file.impl.disable.cache", true); // it keeps its block size
    for (int i = 3; i < args.length; i++) {
      String[] setting = args[i].split("=", 2);
      conf.set(setting[0], setting[1]);
    }
    org.apache.hadoop.mapred.FileInputFormat.setInputPaths(conf, args[2]);
    Object format = ReflectionUtils.newInstance(Class.forName(args[1]), conf);
    List<?> splits = format instanceof org.apache.hadoop.mapred.InputFormat<?, ?> old
        ? List.of(old.getSplits(conf, conf.getNumMapTasks()))
        : ((org.apache.hadoop.mapreduce.InputFormat<?, ?>) format).getSplits(Job.getInstance(conf));
    List<String> ranges = new ArrayList<>();
    for (Object split : splits) {
      FileSplit range = (FileSplit) (split instanceof FileSplit ? split : asNew(split));
      ranges.add(range.getPath().toUri().getPath() + ":" + range.getStart() + "+" + range.getLength());
    }
    return ranges;
  }

  private static Object asNew(Object split) throws Exception {
    var old = (org.apache.hadoop.mapred.FileSplit) split;
    return new FileSplit(old.getPath(), old.getStart(), old.getLength(), null);
  }

  private static Object write(JobConf conf, Path path, Random random, int stripes) throws Exception {
    String orc = "org.apache.hadoop.hive.ql.io.orc.OrcFile";
    String factory = "org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory";
    Object inspector = Reflect.callStatic(factory, "getReflectionObjectInspector", Row.class,
        Reflect.constant(factory + "$ObjectInspectorOptions", "JAVA"));
    Object options = Class.forName(orc).getMethod("writerOptions", org.apache.hadoop.conf.Configuration.class)
        .invoke(null, conf);
    Reflect.call(options, "inspector", inspector);
    Object writer = Class.forName(orc).getMethod("createWriter", Path.class, options.getClass()).invoke(null, path, options);
    Row row = new Row();
    for (int i = 0; i < stripes; i++) {
      for (int rows = 50 + random.nextInt(900); rows > 0; rows--) {
        row.number = random.nextLong();
        Reflect.call(writer, "addRow", row);
      }
      Reflect.call(writer, "writeIntermediateFooter");
    }
    Reflect.call(writer, "close");
    Object reader = Class.forName(orc).getMethod("createReader", org.apache.hadoop.fs.FileSystem.class, Path.class)
        .invoke(null, path.getFileSystem(conf), path);
    List<Object> written = new ArrayList<>();
    for (Object stripe : (List<?>) Reflect.call(reader, "getStripes")) {
      written.add(Map.of("start", Reflect.call(stripe, "getOffset"), "length", Reflect.call(stripe, "getLength")));
    }
    return written;
  }
}
