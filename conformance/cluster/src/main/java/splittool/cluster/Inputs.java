package splittool.cluster;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Writes input files, and reads them back as the maps of a staged job would. */
final class Inputs {
  private static final int PACKET_SIZE = 64 << 10;

  private Inputs() {}

  /** Copies a local file into the cluster, and waits until the name node knows all its replicas. */
  static void write(Configuration conf, String local, String name, long blockSize, short replicas)
      throws IOException, InterruptedException {
    FileSystem fs = FileSystem.get(conf);
    Path path = new Path(name);
    try (OutputStream out = fs.create(path, true, 4096, replicas, blockSize)) {
      Files.copy(java.nio.file.Path.of(local), out);
    }
    while (lacksReplicas(fs.getFileBlockLocations(path, 0, Long.MAX_VALUE), replicas)) {
      Thread.sleep(10);
    }
  }

  /**
   * Writes a file and flushes it at the given offsets, but does not close it, as a log collector would.
   * It waits until readers can see all but the last packet, which stays with the writer unless it is flushed.
   */
  static void leaveOpen(Configuration conf, String local, String name, long blockSize, int[] flushes)
      throws IOException, InterruptedException {
    FileSystem fs = FileSystem.get(conf);
    Path path = new Path(name);
    byte[] data = Files.readAllBytes(java.nio.file.Path.of(local));
    FSDataOutputStream out = fs.create(path, true, 4096, (short) 1, blockSize);
    int written = 0;
    for (int offset : flushes) {
      out.write(data, written, offset - written);
      out.hflush();
      written = offset;
    }
    out.write(data, written, data.length - written);
    while (written < data.length && visibleLength(fs, path) < data.length - PACKET_SIZE) {
      Thread.sleep(10);
    }
  }

  private static long visibleLength(FileSystem fs, Path path) throws IOException {
    try (HdfsDataInputStream in = (HdfsDataInputStream) fs.open(path)) {
      return in.getVisibleLength();
    }
  }

  private static boolean lacksReplicas(BlockLocation[] blocks, int replicas) {
    return Arrays.stream(blocks).anyMatch(block -> block.getStorageIds().length < replicas);
  }

  /** Lists a directory as the input formats do. Each entry ends with ";". */
  static String describeBlocks(Configuration conf, String url) throws IOException {
    StringBuilder text = new StringBuilder();
    Path dir = new Path(url);
    for (var files = dir.getFileSystem(conf).listLocatedStatus(dir); files.hasNext();) {
      LocatedFileStatus file = files.next();
      text.append(String.format("%s %b %d %d %d",
          file.getPath(), file.isDirectory(), file.getLen(), file.getBlockSize(), file.getModificationTime()));
      for (BlockLocation block : file.isFile() ? file.getBlockLocations() : new BlockLocation[0]) {
        Set<String> replicas = new TreeSet<>();
        for (int i = 0; i < block.getHosts().length; i++) {
          replicas.add(block.getTopologyPaths()[i].split(":")[0] + "/" + block.getHosts()[i]);
        }
        text.append(String.format(" %d+%d %s", block.getOffset(), block.getLength(), String.join(",", replicas)));
      }
      text.append(';');
    }
    return text.toString();
  }

  /** Writes the lines that each map of a job reads into a local directory, in a file named for the map. */
  static void readRecords(Configuration conf, String job, String local) throws Exception {
    FileSystem fs = FileSystem.get(conf);
    JobConf settings = new JobConf(false);
    settings.addResource(fs.open(new Path(job, "job.xml")));
    TaskSplitMetaInfo[] entries = SplitMetaInfoReader.readSplitMetaInfo(new JobID(), fs, settings, new Path(job));
    try (FSDataInputStream splits = fs.open(new Path(job, "job.split"))) {
      for (int map = 0; map < entries.length; map++) {
        splits.seek(entries[map].getStartOffset());
        Object split = ReflectionUtils.newInstance(settings.getClassByName(Text.readString(splits)), settings);
        ((Writable) split).readFields(splits);
        java.nio.file.Path file = java.nio.file.Path.of(local, Integer.toString(map));
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
          if (settings.getUseNewMapper()) {
            readWithNewApi(settings, (org.apache.hadoop.mapreduce.InputSplit) split, out);
          } else {
            InputFormat<?, ?> format = settings.getInputFormat();
            readWithOldApi(format.getRecordReader((InputSplit) split, settings, Reporter.NULL), out);
          }
        }
      }
    }
  }

  private static void readWithNewApi(JobConf settings, org.apache.hadoop.mapreduce.InputSplit split, OutputStream out)
      throws Exception {
    TaskAttemptContext task = new TaskAttemptContextImpl(settings, new TaskAttemptID());
    var format = ReflectionUtils.newInstance(task.getInputFormatClass(), settings);
    try (var reader = format.createRecordReader(split, task)) {
      reader.initialize(split, task);
      while (reader.nextKeyValue()) {
        writeLine((Text) reader.getCurrentValue(), out);
      }
    }
  }

  private static <K, V> void readWithOldApi(RecordReader<K, V> reader, OutputStream out) throws IOException {
    try (reader) {
      K key = reader.createKey();
      V value = reader.createValue();
      while (reader.next(key, value)) {
        writeLine((Text) value, out);
      }
    }
  }

  private static void writeLine(Text line, OutputStream out) throws IOException {
    out.write(line.getBytes(), 0, line.getLength());
    out.write('\n');
  }
}
