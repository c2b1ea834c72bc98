package splittool.spark;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.orc.OrcFile;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.schema.MessageType;

/** Reads the column "id" of a range of a file, with the format's own library. */
interface RangeReader {
  /** Returns the bytes at which a rule for sharing out the groups might turn. */
  List<Long> edges() throws IOException;

  List<Long> ids(long start, long length) throws IOException;

  static RangeReader of(String format, File file, Configuration conf) {
    return switch (format) {
      case "parquet" -> new Parquet(new Path(file.toURI()), conf);
      case "orc" -> new Orc(new Path(file.toURI()), conf);
      case "avro" -> new Avro(file);
      default -> throw new IllegalArgumentException("unknown format " + format);
    };
  }

  record Parquet(Path path, Configuration conf) implements RangeReader {
    private ParquetFileReader open(long start, long end) throws IOException {
      return ParquetFileReader.open(
          HadoopInputFile.fromPath(path, conf), HadoopReadOptions.builder(conf).withRange(start, end).build());
    }

    @Override
    public List<Long> edges() throws IOException {
      List<Long> edges = new ArrayList<>();
      try (var reader = open(0, Long.MAX_VALUE)) {
        for (var group : reader.getRowGroups()) {
          edges.addAll(List.of(group.getStartingPos(), group.getStartingPos() + group.getCompressedSize() / 2));
        }
      }
      return edges;
    }

    @Override
    public List<Long> ids(long start, long length) throws IOException {
      List<Long> ids = new ArrayList<>();
      try (var reader = open(start, start + length)) {
        var schema = new MessageType("row", reader.getFileMetaData().getSchema().getType("id"));
        reader.setRequestedSchema(schema);
        for (var pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
          var rows = new ColumnIOFactory().getColumnIO(schema).getRecordReader(pages, new GroupRecordConverter(schema));
          for (long n = pages.getRowCount(); n > 0; n--) {
            ids.add(rows.read().getLong(0, 0));
          }
        }
      }
      return ids;
    }
  }

  record Orc(Path path, Configuration conf) implements RangeReader {
    @Override
    public List<Long> edges() throws IOException {
      List<Long> edges = new ArrayList<>();
      try (var reader = OrcFile.createReader(path, OrcFile.readerOptions(conf))) {
        for (var stripe : reader.getStripes()) {
          edges.addAll(List.of(stripe.getOffset(), stripe.getOffset() + stripe.getLength() / 2));
        }
      }
      return edges;
    }

    @Override
    public List<Long> ids(long start, long length) throws IOException {
      List<Long> ids = new ArrayList<>();
      try (var reader = OrcFile.createReader(path, OrcFile.readerOptions(conf));
          var rows = reader.rows(reader.options().range(start, length))) {
        var batch = reader.getSchema().createRowBatch();
        while (rows.nextBatch(batch)) {
          var column = (LongColumnVector) batch.cols[0];
          for (int i = 0; i < batch.size; i++) {
            ids.add(column.vector[column.isRepeating ? 0 : i]);
          }
        }
      }
      return ids;
    }
  }

  record Avro(File file) implements RangeReader {
    private DataFileReader<GenericRecord> open() throws IOException {
      return new DataFileReader<>(file, new GenericDatumReader<>());
    }

    @Override
    public List<Long> edges() throws IOException {
      List<Long> edges = new ArrayList<>();
      try (var reader = open()) {
        for (long start = reader.previousSync(); ; start = reader.previousSync()) {
          edges.addAll(List.of(start - DataFileConstants.SYNC_SIZE, start));
          if (!reader.hasNext()) {
            return edges;
          }
          while (reader.previousSync() == start) {
            reader.next();
          }
          edges.add((start + reader.previousSync()) / 2);
        }
      }
    }

    @Override
    public List<Long> ids(long start, long length) throws IOException {
      List<Long> ids = new ArrayList<>();
      try (var reader = open()) {
        reader.sync(start);
        while (reader.hasNext() && !reader.pastSync(start + length)) {
          ids.add((Long) reader.next().get("id"));
        }
      }
      return ids;
    }
  }
}
