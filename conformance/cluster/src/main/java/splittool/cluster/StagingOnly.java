package splittool.cluster;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;

/**
 * Takes YARN's place and runs nothing, so that what Hadoop's own submitter stages stays there.
 */
public final class StagingOnly extends ClientProtocolProvider {
  static final String FRAMEWORK = "staging-only";

  private static final AtomicInteger JOBS = new AtomicInteger();

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    if (!FRAMEWORK.equals(conf.get(MRConfig.FRAMEWORK_NAME))) {
      return null;
    }
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    return (ClientProtocol) Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {ClientProtocol.class},
        (proxy, method, args) -> switch (method.getName()) {
          case "getNewJobID" -> new JobID("1700000000000", JOBS.incrementAndGet());
          case "getStagingAreaDir" -> MRApps.getStagingAreaDir(conf, user).toString();
          case "getSystemDir" -> "/";
          case "getQueueAdmins" -> new AccessControlList("*");
          case "submitJob" -> new JobStatus();
          default -> throw new UnsupportedOperationException(method.getName());
        });
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol client) {
    // The proxy holds nothing open.
  }
}
