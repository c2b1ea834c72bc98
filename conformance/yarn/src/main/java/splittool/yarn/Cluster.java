package splittool.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.apache.hadoop.yarn.client.cli.LogsCLI;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.webapp.util.WebServiceClient;

/**
 * Runs HDFS, YARN and the history server until standard input ends. They take their settings from
 * the site files on the class path, and listen on fixed ports: run this in a network namespace.
 *
 * <p>Each line of input is a command, with tabs between its words. One line of output answers it.
 * A command that fails ends the process.
 */
public final class Cluster {
  private final Map<String, Job> jobs = new HashMap<>();
  private final ResourceManager resources = new ResourceManager();
  private final NodeManager node = new NodeManager();

  private Cluster() throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true); // lets several daemons share a JVM
    NameNode.format(new HdfsConfiguration());
    NameNode.createNameNode(new String[0], new HdfsConfiguration());
    DataNode data = DataNode.createDataNode(new String[0], new HdfsConfiguration());
    until("the data node", data::isDatanodeFullyStarted);
    for (Service service : new Service[] {resources, node, new JobHistoryServer()}) {
      service.init(new YarnConfiguration(new JobConf()));
      service.start();
    }
  }

  /** Serves commands until standard input ends. */
  public static void main(String[] args) {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    try (BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      Cluster cluster = new Cluster();
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        String[] words = line.split("\t");
        answers.println(cluster.run(words[0], Arrays.copyOfRange(words, 1, words.length)));
      }
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0); // the cluster's threads would keep the process alive
    }
  }

  private String run(String command, String[] args) throws Exception {
    switch (command) {
      case "dfs" -> runTool(new FsShell(), args);
      case "node-setting" -> node.getConfig().set(args[0], args[1]); // for the next job
      case "save-logs" -> saveLogs(args[0], args[1]);
      case "wait-logs" -> awaitLogs(ApplicationId.fromString(args[0]));
      case "kill" -> jobs.get(args[0]).killJob();
      case "submit" -> {
        return submit(args);
      }
      case "reduce-progress" -> {
        return Integer.toString((int) (100 * jobs.get(args[0]).reduceProgress()));
      }
      case "wait" -> {
        return await(jobs.get(args[0]));
      }
      default -> throw new IllegalArgumentException("no such command: " + command);
    }
    return "ok";
  }

  private String submit(String[] args) throws Exception {
    Orders orders = new Orders();
    runTool(orders, args);
    String id = orders.job.getJobID().toString();
    jobs.put(id, orders.job);
    return id;
  }

  /** Returns how a job ended, once its logs are aggregated. */
  private String await(Job job) throws Exception {
    until("the end of the job", job::isComplete);
    String state = job.getJobState().toString();
    awaitLogs(TypeConverter.toYarn(job.getJobID()).getAppId());
    return state;
  }

  private void awaitLogs(ApplicationId id) throws Exception {
    until("the logs", () -> resources.getRMContext().getRMApps().get(id).getLogAggregationStatusForAppReport()
        == LogAggregationStatus.SUCCEEDED);
  }

  private static void until(String what, Callable<Boolean> done) throws Exception {
    for (int tries = 0; !done.call(); tries++) {
      if (tries == 3000) {
        throw new IOException("waited 10 minutes for " + what);
      }
      Thread.sleep(200);
    }
  }

  /** Does what "yarn logs -applicationId ID > FILE" does. */
  private void saveLogs(String application, String file) throws Exception {
    WebServiceClient.initialize(node.getConfig());
    try (PrintStream out = new PrintStream(file, UTF_8)) {
      System.setOut(out);
      ToolRunner.run(new YarnConfiguration(node.getConfig()), new LogsCLI(),
          new String[] {"-applicationId", application});
    } finally {
      System.setOut(System.err);
    }
  }

  private static void runTool(Tool tool, String[] args) throws Exception {
    if (ToolRunner.run(new JobConf(), tool, args) != 0) {
      throw new IOException("failed: " + String.join(" ", args));
    }
  }
}
