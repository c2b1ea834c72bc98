package conformance;

import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Stands in for the made-up clusters in paths, which MultiFileSplit asks for block locations. */
final class Nowhere extends RawLocalFileSystem {
  @Override
  public FileStatus getFileStatus(Path file) {
    return new FileStatus();
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    return new BlockLocation[0];
  }
}
