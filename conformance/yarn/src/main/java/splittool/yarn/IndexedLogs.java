package splittool.yarn;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogKey;
import org.apache.hadoop.yarn.logaggregation.AggregatedLogFormat.LogValue;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileController;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerContext;
import org.apache.hadoop.yarn.logaggregation.filecontroller.ifile.LogAggregationIndexedFileController;

/**
 * {@code IndexedLogs FROM TO COMPRESSION UPLOAD...} aggregates the logs below FROM into the directory
 * TO, with the class that a node manager uses for the indexed format.
 *
 * <p>An upload is ids of containers, with commas between them. Several uploads are rolled.
 */
public final class IndexedLogs {
  private IndexedLogs() {}

  /** Runs the command. */
  public static void main(String[] args) throws Exception {
    Configuration conf = new YarnConfiguration();
    conf.set("fs.AbstractFileSystem.file.impl", "org.apache.hadoop.fs.local.RawLocalFs"); // it can append
    conf.set(YarnConfiguration.NM_REMOTE_APP_LOG_DIR, "file://" + args[1]);
    conf.set(YarnConfiguration.NM_LOG_AGG_COMPRESSION_TYPE, args[2]);
    List<String> uploads = List.of(args).subList(3, args.length);
    UserGroupInformation user = UserGroupInformation.createRemoteUser("etl");
    Path file = new Path("file://" + args[1], "dn1_45454");

    LogAggregationFileController controller = new LogAggregationIndexedFileController();
    controller.initialize(conf, "IFile");
    for (String upload : uploads) {
      String[] containers = upload.split(",");
      ApplicationId application = ContainerId.fromString(containers[0]).getApplicationAttemptId().getApplicationId();
      var context = new LogAggregationFileControllerContext(file, file.suffix(".tmp"), uploads.size() > 1, 3600,
          application, Map.of(ApplicationAccessType.VIEW_APP, "etl"), NodeId.newInstance("dn1", 45454), user);
      controller.initializeWriter(context);
      for (String name : containers) {
        ContainerId container = ContainerId.fromString(name);
        controller.write(new LogKey(container), new LogValue(List.of(args[0]), container, "etl"));
      }
      controller.postWrite(context);
      controller.closeWriter();
    }
  }
}
