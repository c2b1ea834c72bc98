package splittool.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyShell;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockManagerTestUtil;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.tools.CryptoAdmin;
import org.apache.hadoop.hdfs.tools.DelegationTokenFetcher;
import org.apache.hadoop.hdfs.tools.ECAdmin;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs HDFS on loopback until standard input ends: {@code Cluster ha|kerberos|racks DIR}. DIR must be on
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

  private Cluster(String kind, Path dir) throws Exception {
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
    // A file is closed when a data node has reported its last block. By default the client asks every 400 ms.
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 13);
    conf.setBoolean("hadoop.security.authorization", true);
    Configuration policy = new Configuration(false);
    policy.set("security.client.protocol.acl.blocked", "banned");
    write(policy, dir.resolve("hadoop-policy.xml"));

    realm = kind.equals("kerberos") ? new Realm(dir) : null;
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(conf, dir.resolve("data").toFile());
    if (kind.equals("racks")) {
      hdfs = startRacks(builder);
    } else {
      conf.set("hadoop.security.key.provider.path", new KeyServer(dir.resolve("kms"), realm).provider());
      if (realm != null) {
        realm.secure(conf);
      }
      hdfs = realm != null ? builder.build() : startPair(builder);
    }
    hdfs.waitActive();
    dataNodes = hdfs.getDataNodes().stream().map(DataNode::getDatanodeId).toList();

    Configuration site = new Configuration(false);
    for (Map.Entry<String, String> property : conf) {
      if (!conf.getPropertySources(property.getKey())[0].endsWith("-default.xml")) {
        site.set(property.getKey(), property.getValue());
      }
    }
    write(site, dir.resolve("hdfs-site.xml"));
  }

  /** Starts two name nodes, of which the first is active, and two data nodes. */
  private MiniDFSCluster startPair(MiniDFSCluster.Builder builder) throws IOException {
    MiniDFSNNTopology.NSConf pair = new MiniDFSNNTopology.NSConf(NAME_SERVICE)
        .addNN(new MiniDFSNNTopology.NNConf("nn0"))
        .addNN(new MiniDFSNNTopology.NNConf("nn1"));
    conf.setBoolean("dfs.namenode.state.context.enabled", true); // as an observer needs
    MiniDFSCluster started = builder.nnTopology(new MiniDFSNNTopology().addNameservice(pair)).numDataNodes(2).build();
    started.transitionToActive(0);
    conf.set("fs.defaultFS", "hdfs://" + NAME_SERVICE);
    return started;
  }

  /**
   * Starts five data nodes in three racks. Node N has the address 127.0.0.2N and the name 127.0.0.1N,
   * which differs from the address but needs no name server.
   */
  private MiniDFSCluster startRacks(MiniDFSCluster.Builder builder) throws IOException {
    String[] racks = {"/rack1", "/rack1", "/rack2", "/rack2", "/rack3"};
    String[] hosts = {"127.0.0.11", "127.0.0.12", "127.0.0.13", "127.0.0.14", "127.0.0.15"};
    conf.setInt("dfs.namenode.fs-limits.min-block-size", 512);
    conf.setInt("mapreduce.client.submit.file.replication", 1);
    conf.setInt("dfs.replication", 1);
    conf.set("hadoop.rpc.socket.factory.class.DatanodeProtocolPB", NodeSockets.class.getName());
    Iterator<String> next = List.of(hosts).iterator();
    return new MiniDFSCluster(builder.numDataNodes(hosts.length).racks(racks).hosts(hosts)) {
      @Override
      protected void setupDatanodeAddress(Configuration node, boolean hostsFile, boolean check, int http, int ipc)
          throws IOException {
        super.setupDatanodeAddress(node, hostsFile, check, http, ipc);
        String name = next.next();
        node.set("dfs.datanode.address", name.replace(".0.1", ".0.2") + ":0");
        // WebHDFS redirects to the node's name. Written plainly, MiniDFSCluster would turn it into "localhost".
        node.set("dfs.datanode.http.address", "[::ffff:" + name + "]:0");
      }
    };
  }

  static void write(Configuration settings, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.writeXml(out);
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  static String javaTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Serves commands until standard input ends. */
  public static void main(String[] args) throws Exception {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      Cluster cluster = new Cluster(args[0], Path.of(args[1]));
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
      ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly); // the key server
      Runtime.getRuntime().halt(0); // the cluster's threads would keep the process alive
    }
  }

  private String run(String command, String[] args) throws Exception {
    switch (command) {
      case "dfs":
        return runTool(new FsShell(conf), args);
      case "ec":
        return runTool(new ECAdmin(conf), args);
      case "key":
        return runTool(keyShell(), args);
      case "crypto":
        return runTool(new CryptoAdmin(conf), args);
      case "write":
        Inputs.write(conf, args[0], args[1], Long.parseLong(args[2]), Short.parseShort(args[3]));
        return "";
      case "leave-open":
        int[] flushes = Arrays.stream(args).skip(3).mapToInt(Integer::parseInt).toArray();
        Inputs.leaveOpen(conf, args[0], args[1], Long.parseLong(args[2]), flushes);
        return "";
      case "blocks":
        return Inputs.describeBlocks(conf, args[0]);
      case "records":
        Inputs.readRecords(conf, args[0], args[1]);
        return "";
      case "status":
        return as(args[0], () -> status(args[1]));
      case "submit":
        return as(args[0], () -> submit(Arrays.copyOfRange(args, 1, args.length)));
      case "fetchdt":
        return as(args[0], () -> fetchToken(Arrays.copyOfRange(args, 1, args.length)));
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
      case "make-observer" -> {
        hdfs.getNameNodeRpc(1 - node).rollEditLog();
        hdfs.getNamesystem(node).getEditLogTailer().doTailEdits();
        hdfs.transitionToObserver(node);
      }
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

  /** Asks Hadoop's client for the status of a file. */
  private String status(String url) throws IOException {
    try (FileSystem fs = FileSystem.newInstance(URI.create(url), conf)) {
      return fs.getFileStatus(new org.apache.hadoop.fs.Path(url)).getPath().toString();
    }
  }

  /** Runs "hdfs fetchdt", whose last argument is the file, and returns the token as a URL carries it. */
  private String fetchToken(String[] args) throws Exception {
    DelegationTokenFetcher.main(args);
    File file = new File(args[args.length - 1]);
    return Credentials.readTokenStorageFile(file, conf).getAllTokens().iterator().next().encodeToUrlString();
  }

  private Tool keyShell() {
    KeyShell shell = new KeyShell();
    shell.setConf(conf);
    return shell;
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
