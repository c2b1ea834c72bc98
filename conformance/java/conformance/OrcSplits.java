package conformance;

import static conformance.Dice.*;
import static conformance.HiveSplits.IO;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Draws Hive's ORC splits, whose bodies change with every major release. */
record OrcSplits(int major) {
  private static final int FOOTER = 1;
  private static final int ORIGINAL = 2;
  private static final int BASE = 4;
  private static final int LONG_FILE_ID = 8;
  private static final int SYNTHETIC_FILE_ID = 16;
  private static final int ACID = 32;

  Sample oldApi() throws Exception {
    int fileId = major == 1 ? 0 : LONG_FILE_ID * below(3);
    Sample s = draw(sharedFlags() | fileId | (major == 4 && coin() ? ACID : 0));
    s.fieldIf(major == 1, "hive1", true);
    return s;
  }

  Sample newApi() throws Exception {
    Sample s = draw(sharedFlags());
    s.fields.keySet().removeAll(List.of("file_length", "root_dir"));
    return s.of(IO + "orc.OrcNewSplit", s.object);
  }

  /** Hive 4.1 throws a NullPointerException on reading a split of its own that has a footer. */
  private int sharedFlags() {
    return below(8) & (major == 4 ? ~FOOTER : ~0);
  }

  private Sample draw(int flags) throws Exception {
    Sample s = new Sample();
    Sample.Range range = s.range(path(), size(), size());
    s.field("flags", flags);
    List<Object> args = new ArrayList<>(Arrays.asList(new Path(range.path()), range.start(), range.length(), hosts(),
        (flags & FOOTER) == 0 ? null : major == 1 ? footerInfo(s) : tail(s),
        (flags & ORIGINAL) != 0, (flags & BASE) != 0, List.of(), size()));
    if (major >= 2) {
      args.add(1, (flags & SYNTHETIC_FILE_ID) != 0
          ? syntheticId(s) : s.fieldIf((flags & LONG_FILE_ID) != 0, "file_id", anyLong()));
      args.add(s.field("file_length", 1 + size()));
    }
    if (major >= 3) {
      args.add(s.field("root_dir", path()));
    }
    if (major >= 4) {
      args.add((flags & ACID) != 0 ? acid(s) : null);
    }
    s.of(IO + "orc.OrcSplit", args.toArray());
    // Hive 4's constructor would keep only the deltas of the path's bucket.
    Reflect.set(s.object, "deltas",
        major == 1 ? s.field("deltas", some(0, Dice::size)) : s.parts("deltas", some(0, this::delta)));
    return s;
  }

  private Sample delta() throws Exception {
    Sample s = new Sample();
    List<Object> args = new ArrayList<>(List.of(
        s.field("min_id", size()), s.field("max_id", size()), s.field("statement_ids", some(0, Dice::anyInt))));
    if (major >= 4) {
      args.add(s.field("visibility_id", size()));
      args.add(s.parts("files", some(0, OrcSplits::deltaFile)));
    }
    return s.of(IO + "AcidInputFormat$DeltaMetaData", args.toArray());
  }

  private static Sample deltaFile() throws Exception {
    Sample s = new Sample();
    int flags = s.field("flags", below(8));
    return s.of(IO + "AcidInputFormat$DeltaFileMetaData", s.field("modified", size()), s.field("size", size()),
        s.fieldIf((flags & 2) != 0, "attempt_id", anyInt()), s.fieldIf((flags & 1) != 0, "file_id", anyLong()),
        s.fieldIf((flags & 4) != 0, "statement_id", anyInt()), s.field("bucket", anyInt()));
  }

  private static Object syntheticId(Sample split) throws Exception {
    Sample s = new Sample().of(IO + "SyntheticFileId");
    s.field("size", 24);
    Reflect.set(s.object, "pathHash", s.field("path_hash", anyLong()));
    Reflect.set(s.object, "modTime", s.field("modified", size()));
    Reflect.set(s.object, "length", s.field("file_size", size()));
    split.field("synthetic_id", s.fields);
    return s.object;
  }

  private static Object acid(Sample split) throws Exception {
    Sample s = new Sample();
    split.field("acid", s.fields);
    return Reflect.make(IO + "orc.OrcSplit$OffsetAndBucketProperty",
        s.field("row_offset", size()), s.field("bucket", anyInt()), s.field("write_id", size()));
  }

  /** The least that ORC accepts as the tail of a file: a footer with one column type. */
  private static Object tail(Sample split) throws Exception {
    Object type = message("Type", "setKind", Reflect.call(proto("Type$Kind"), "valueOf", "LONG"));
    Object tail = message("FileTail", "setFooter", message("Footer", "addTypes", type), "setFileLength", size());
    split.field("footer", Reflect.call(tail, "toByteArray"));
    return Reflect.make("org.apache.orc.impl.OrcTail", tail, ByteBuffer.allocate(0));
  }

  private static Object message(String name, Object... settersAndValues) throws Exception {
    Object builder = Reflect.call(proto(name), "newBuilder");
    for (int i = 0; i < settersAndValues.length; i += 2) {
      Reflect.call(builder, (String) settersAndValues[i], settersAndValues[i + 1]);
    }
    return Reflect.call(builder, "build");
  }

  private static Class<?> proto(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.orc.OrcProto$" + name);
  }

  private static Object footerInfo(Sample split) throws Exception {
    Sample s = new Sample();
    split.field("footer_info", s.fields);
    Object[] versions = Class.forName(IO + "orc.OrcFile$WriterVersion").getEnumConstants();
    return Reflect.make(IO + "orc.ReaderImpl$FileMetaInfo", s.field("codec", oneOf("NONE", "ZLIB")),
        s.field("buffer_size", anyInt()), s.field("metadata_size", anyInt()),
        ByteBuffer.wrap(s.field("footer", Arrays.copyOf(bytes(), 20 + below(200)))).mark(),
        versions[s.field("writer_version", below(2))]);
  }
}
