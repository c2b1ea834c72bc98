import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The working directory, dressed as HDFS: it lists by name, and its blocks have hosts. It opens no socket. */
public final class Lake extends RawLocalFileSystem {
  static final String ADDRESS = "hdfs://nn1:8020";

  @Override
  public URI getUri() {
    return URI.create(ADDRESS);
  }

  @Override
  public File pathToFile(Path path) {
    return new File("." + path.toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return new FileStatus(file.length(), file.isDirectory(), 1, 128 << 20, file.lastModified(), makeQualified(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    String[] names = pathToFile(path).list();
    if (names == null) {
      return new FileStatus[] {getFileStatus(path)};
    }
    Arrays.sort(names);
    FileStatus[] found = new FileStatus[names.length];
    for (int i = 0; i < names.length; i++) {
      found[i] = getFileStatus(new Path(path, names[i]));
    }
    return found;
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    String[] hosts = {"worker" + file.getLen() % 3};
    return new BlockLocation[] {new BlockLocation(hosts, hosts, 0, file.getLen())};
  }
}
