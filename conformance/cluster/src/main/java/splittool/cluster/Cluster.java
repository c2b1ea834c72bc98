package splittool.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockManagerTestUtil;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.tools.ECAdmin;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs HDFS on loopback until standard input ends: {@code Cluster ha|kerberos DIR}. DIR must be on
 * the class path, and becomes a client's HADOOP_CONF_DIR.
 *
 * <p>Each line of input is a command, with tabs between its words. Each line of output answers
 * one, with "ok" or "error", a tab and the result.
 */
public final class Cluster {
  private static final String NAME_SERVICE = "warehouse";

  private final Configuration conf = new HdfsConfiguration();
  private final Realm realm;
  private final MiniDFSCluster hdfs;
  private final List<DatanodeID> dataNodes;
  private final Map<Integer, MiniDFSCluster.DataNodeProperties> stopped = new HashMap<>();

  private Cluster(boolean kerberos, Path dir) throws Exception {
    conf.setInt("dfs.ls.limit", 3); // so that a few jobs make a listing of several pages
    conf.setInt("dfs.blocksize", 1 << 20);
    conf.setInt("dfs.heartbeat.interval", 1);
    conf.setInt("dfs.namenode.safemode.extension", 0);
    conf.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    conf.setInt("dfs.client.max.block.acquire.failures", 0);
    conf.set("hadoop.http.authentication.signature.secret.file",
        Files.writeString(dir.resolve("cookie-secret"), UUID.randomUUID().toString()).toString());
    conf.set("dfs.client.failover.proxy.provider." + NAME_SERVICE,
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(conf, dir.resolve("data").toFile());
    if (kerberos) {
      realm = new Realm(dir);
      realm.secure(conf);
      hdfs = builder.build();
    } else {
      realm = null;
      MiniDFSNNTopology.NSConf pair = new MiniDFSNNTopology.NSConf(NAME_SERVICE)
          .addNN(new MiniDFSNNTopology.NNConf("nn0"))
          .addNN(new MiniDFSNNTopology.NNConf("nn1"));
      hdfs = builder.nnTopology(new MiniDFSNNTopology().addNameservice(pair)).numDataNodes(2).build();
      hdfs.transitionToActive(0);
      conf.set("fs.defaultFS", "hdfs://" + NAME_SERVICE);
    }
    hdfs.waitActive();
    dataNodes = hdfs.getDataNodes().stream().map(DataNode::getDatanodeId).toList();

    Configuration site = new Configuration(false);
    for (Map.Entry<String, String> property : conf) {
      if (!conf.getPropertySources(property.getKey())[0].endsWith("-default.xml")) {
        site.set(property.getKey(), property.getValue());
      }
    }
    try (OutputStream out = Files.newOutputStream(dir.resolve("hdfs-site.xml"))) {
      site.writeXml(out);
    }
  }

  /** Serves commands until standard input ends. */
  public static void main(String[] args) throws Exception {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      Cluster cluster = new Cluster(args[0].equals("kerberos"), Path.of(args[1]));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        String[] words = line.split("\t");
        try {
          String result = cluster.run(words[0], Arrays.copyOfRange(words, 1, words.length));
          answers.println("ok\t" + result.strip().replace('\n', ' '));
        } catch (Exception e) {
          e.printStackTrace();
          answers.println("error\t" + String.valueOf(e.getMessage()).replace('\n', ' '));
        }
      }
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0); // the cluster's threads would keep the process alive
    }
  }

  private String run(String command, String[] args) throws Exception {
    switch (command) {
      case "dfs":
        return runTool(new FsShell(conf), args);
      case "ec":
        return runTool(new ECAdmin(conf), args);
      case "submit":
        return as(args[0], () -> submit(Arrays.copyOfRange(args, 1, args.length)));
      case "fetchdt":
        return as(args[0], () -> fetchToken(args[1], args[2]));
      case "kinit":
        realm.kinit(args[0], Integer.parseInt(args[1]), new File(args[2]));
        return "";
      default:
        return operate(command, Integer.parseInt(args[0]));
    }
  }

  private String operate(String command, int node) throws Exception {
    switch (command) {
      case "ports" -> {
        NameNode nameNode = hdfs.getNameNode(node);
        return nameNode.getNameNodeAddress().getPort() + " "
            + (realm == null ? nameNode.getHttpAddress() : nameNode.getHttpsAddress()).getPort();
      }
      case "make-active" -> hdfs.transitionToActive(node);
      case "make-standby" -> hdfs.transitionToStandby(node);
      case "stop-namenode" -> hdfs.shutdownNameNode(node);
      case "stop-datanode" -> stopDataNode(node);
      case "start-datanode" -> {
        hdfs.restartDataNode(stopped.remove(node), true);
        hdfs.waitActive();
        hdfs.triggerBlockReports();
      }
      default -> throw new IllegalArgumentException("no such command: " + command);
    }
    return "";
  }

  /** Stops a data node, and spares the name nodes the ten minutes it takes them to miss it. */
  private void stopDataNode(int node) throws IOException {
    DatanodeID id = dataNodes.get(node);
    stopped.put(node, hdfs.stopDataNode(id.getXferAddr()));
    for (int i = 0; i < hdfs.getNumNameNodes(); i++) {
      BlockManagerTestUtil.noticeDeadDatanode(hdfs.getNameNode(i), id.getXferAddr());
    }
  }

  private String as(String user, PrivilegedExceptionAction<String> action) throws Exception {
    return (realm == null ? UserGroupInformation.createRemoteUser(user) : realm.login(user)).doAs(action);
  }

  /** Stages a job with the given NAME=VALUE settings, and returns its directory. */
  private String submit(String[] settings) throws Exception {
    Job job = Job.getInstance(conf);
    job.getConfiguration().set(MRConfig.FRAMEWORK_NAME, StagingOnly.FRAMEWORK);
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      job.getConfiguration().set(pair[0], pair[1]);
    }
    job.setOutputFormatClass(NullOutputFormat.class);
    job.submit();
    return job.getConfiguration().get(MRJobConfig.MAPREDUCE_JOB_DIR);
  }

  /** Writes a token file for the file system at url, and returns the token as a URL carries it. */
  private String fetchToken(String url, String file) throws IOException {
    Token<?> token = new org.apache.hadoop.fs.Path(url).getFileSystem(conf).getDelegationToken("rm");
    Credentials credentials = new Credentials();
    credentials.addToken(token.getService(), token);
    credentials.writeTokenStorageFile(new org.apache.hadoop.fs.Path("file://" + file), conf);
    return token.encodeToUrlString();
  }

  private static String runTool(Tool tool, String[] args) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      if (ToolRunner.run(tool, args) != 0) {
        throw new IOException("failed: " + String.join(" ", args));
      }
    } finally {
      System.setOut(System.err);
    }
    return printed.toString(UTF_8);
  }
}
