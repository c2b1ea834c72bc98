package conformance;

import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.apache.hadoop.security.Credentials;

/** A word count in Hadoop's local runner, in two steps so that its staged files can be edited between. */
final class WordCount {
  private static final Logger RUNNER_LOG = Logger.getLogger(LocalJobRunner.class.getName());

  private WordCount() {}

  /** Stages the job and returns its number of splits. */
  static int stage(JobConf conf, Path dir, Path input, Path output, boolean newApi) throws Exception {
    conf.setUseNewMapper(newApi);
    conf.setUseNewReducer(true);
    Job job = Job.getInstance(conf);
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    TextInputFormat.addInputPath(job, input);
    TextOutputFormat.setOutputPath(job, output);
    var splits = new TextInputFormat().getSplits(job);
    JobSplitWriter.createSplitFiles(dir, conf, FileSystem.getLocal(conf), splits);
    job.getConfiguration().setInt("mapreduce.job.maps", splits.size());
    try (OutputStream out = FileSystem.getLocal(conf).getRawFileSystem().create(new Path(dir, "job.xml"))) {
      job.getConfiguration().writeXml(out);
    }
    return splits.size();
  }

  /** Runs a staged job, which the runner then deletes, and returns its final state. */
  static String run(Configuration conf, Path dir) throws Exception {
    // The runner tells why a job failed only to its log.
    List<Throwable> logged = new CopyOnWriteArrayList<>();
    RUNNER_LOG.setFilter(entry -> entry.getThrown() != null && logged.add(entry.getThrown()));
    LocalJobRunner runner = new LocalJobRunner(conf);
    JobID id = runner.getNewJobID();
    runner.submitJob(id, dir.toString(), new Credentials());
    // The job is its own thread, which ends after the last log entry and the clean-up.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getEnclosingClass() == LocalJobRunner.class) {
        thread.join();
      }
    }
    if (!logged.isEmpty()) {
      throw new Exception(logged.get(0));
    }
    return runner.getJobStatus(id).getState().name();
  }
}
