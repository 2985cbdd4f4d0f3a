package dev.millrace.internal.grpc;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.transport.Methods;
import io.grpc.Status;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * A call that answers from recordings. It skips damaged data, and tells the client so at the end.
 */
public abstract class ReadingCall extends ThreadedCall {
  protected final Recordings recordings;

  /** A reading may meet damage on another thread. */
  private final Set<String> damage = new ConcurrentSkipListSet<>();

  /** Used by the call's own thread alone. */
  private @Nullable Reading reading;

  protected ReadingCall(CallStart start, Recordings recordings) {
    super(start);
    this.recordings = recordings;
  }

  /**
   * Opens a reading of a recording, which the caller closes. Returns null if the recording no
   * longer exists. If the hub revokes the reading, the call ends.
   */
  protected final @Nullable Reading open(StoreId id) {
    Reading opened = recordings.open(id, DamagePolicy.skip(this::noteDamage));
    if (opened != null) {
      opened.revoked().thenAccept(reason -> end(Status.ABORTED.withDescription(reason)));
      reading = opened;
    }
    return opened;
  }

  @Override
  protected final void progressed() {
    if (reading != null) {
      reading.keepOpen();
    }
  }

  private void noteDamage(InputException problem) {
    if (damage.add(String.valueOf(problem.getMessage()))) {
      clients.warn(problem.getMessage() + "; it is left out of an answer");
    }
  }

  /**
   * Tells the client how many damaged messages were left out, and returns the note that says so, if
   * any was.
   */
  protected final List<String> reportDamage() {
    trailers.put(Methods.REFUSED, Integer.toString(damage.size()));
    return damage.stream()
        .limit(1)
        .map(problem -> problem + "; its rows are left out unless memory has them")
        .toList();
  }
}
