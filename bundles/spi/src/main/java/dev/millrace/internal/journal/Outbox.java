package dev.millrace.internal.journal;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The parts of a journal that another hub has not confirmed. One thread takes from it, and any may
 * ask for the backlog.
 */
@ProviderType
public interface Outbox {
  /**
   * Whole messages that lie together in a file.
   *
   * @param live whether they were written since {@link #pending} or {@link #demoteLive} was last
   *     called
   */
  record Stretch(String segment, long from, long to, boolean live) {
    /** The part of it that ends at a position in what {@link #open} gave. */
    public Stretch upTo(long position) {
      return new Stretch(segment, from, from + position - HEADER_BYTES, live);
    }
  }

  /** The bytes that wait, and how long the oldest of them has. */
  record Waiting(long bytes, long seconds) {}

  /** The size of an .rrd file's header. */
  int HEADER_BYTES = 12;

  /**
   * Says which hub has answered. If it is another than before, all of the journal becomes pending
   * again, and this returns true.
   */
  boolean continueWith(String hubId) throws IOException;

  /** What to send next: the live stretches, and then the oldest others. */
  List<Stretch> pending();

  /** Counts all that is written so far as backlog, so that newer data goes before it. */
  void demoteLive();

  /** A stretch as an .rrd file of its own, which the caller closes; null if it has been deleted. */
  @Nullable ByteSource open(Stretch stretch) throws IOException;

  /** Notes that the other hub has these on its disk. They are pending ones, or their beginnings. */
  void delivered(List<Stretch> stretches) throws IOException;

  /**
   * Leaves a stretch out of {@link #pending} until {@link #resume} is called. It still counts as
   * waiting.
   */
  void postpone(Stretch stretch);

  /** Makes the postponed stretches pending again. */
  void resume();

  /** Whether the other hub has confirmed this version of a kept table. */
  boolean hasDelivered(String table, long time);

  void delivered(String table, long time);

  Waiting waiting();
}
