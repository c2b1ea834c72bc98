package splittool.spark;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** The benchmark's peer. It replays an event log as the history server does, and keeps only a count. */
public final class Peer extends SparkListener {
  private int tasks;

  private Peer() {}

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    tasks++;
  }

  /** Takes a log that is not compressed, and the number of tasks that it must have. */
  public static void main(String[] args) throws IOException {
    Peer peer = new Peer();
    ReplayListenerBus bus = new ReplayListenerBus();
    bus.addListener(peer);
    try (InputStream log = new FileInputStream(args[0])) {
      if (!bus.replay(log, args[0], false, ReplayListenerBus.SELECT_ALL_FILTER())
          || peer.tasks != Integer.parseInt(args[1])) {
        throw new IOException("replayed " + peer.tasks + " tasks, expected " + args[1]);
      }
    }
  }
}
