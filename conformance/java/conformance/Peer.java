package conformance;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/** What a Hadoop user would write in place of splittool dump --format jsonl, for a job of FileSplits. */
public final class Peer {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final int HEADER_SIZE = 7;

  private Peer() {}

  /** Takes the job's directory. */
  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    conf.setLong("mapreduce.job.split.metainfo.maxsize", -1);
    conf.setInt("io.file.buffer.size", BUFFER_SIZE);
    // The peer is spared the .crc sidecars, which dump does verify.
    FileSystem local = FileSystem.getLocal(conf).getRawFileSystem();
    Path dir = new Path(args[0]);
    TaskSplitMetaInfo[] entries = SplitMetaInfoReader.readSplitMetaInfo(new JobID(), local, conf, dir);

    Path records = new Path(dir, "job.split");
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(local.open(records), BUFFER_SIZE));
        JsonGenerator out = new JsonFactory().setRootValueSeparator(null)
            .createGenerator(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER_SIZE))) {
      in.skipNBytes(HEADER_SIZE);
      FileSplit split = new FileSplit();
      for (int i = 0; i < entries.length; i++) {
        String className = Text.readString(in);
        split.readFields(in);
        writeRow(out, i, className, entries[i], split);
      }
    }
  }

  private static void writeRow(JsonGenerator out, int index, String className, TaskSplitMetaInfo entry, FileSplit split)
      throws IOException {
    out.writeStartObject();
    out.writeNumberField("index", index);
    out.writeStringField("class", className);
    out.writeNumberField("offset", entry.getStartOffset());
    out.writeNumberField("input_length", entry.getInputDataLength());
    out.writeFieldName("locations");
    out.writeArray(entry.getLocations(), 0, entry.getLocations().length);
    out.writeArrayFieldStart("inputs");
    out.writeStartObject();
    out.writeStringField("path", split.getPath().toString());
    out.writeNumberField("start", split.getStart());
    out.writeNumberField("length", split.getLength());
    out.writeEndObject();
    out.writeEndArray();
    out.writeEndObject();
    out.writeRaw('\n');
  }
}
