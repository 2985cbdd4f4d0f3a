package dev.millrace.internal.grpc.net;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the heap that large messages take while they arrive. A message that does not fit in its
 * sender's window claims its size here first, and claims are granted in order. Any thread may use
 * it.
 *
 * <p>A message that is larger than the whole capacity is granted alone. So that a slow network does
 * not then stall everyone, a message that has been arriving for a second moves to a second
 * allowance, of one largest message. A sender that is silent inside a message for ten seconds while
 * others wait loses that message.
 */
final class LargeMessages {
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);
  static final long SILENT_SECONDS = 10;

  /** One message's place in the queue, and then its share of the memory. */
  final class Claim {
    private final long bytes;
    private final Inflow owner;
    private volatile boolean granted;
    private volatile boolean arrived;
    private volatile boolean revoked;
    private long grantedNanos;

    private Claim(long bytes, Inflow owner) {
      this.bytes = bytes;
      this.owner = owner;
    }

    boolean isGranted() {
      return granted;
    }

    /**
     * Whether the claim was taken back. Its owner must then give up the message and release the
     * claim.
     */
    boolean isRevoked() {
      return revoked;
    }

    /** Says that the message is complete, and only waits for the pipeline. */
    void arrived() {
      arrived = true;
    }

    void release() {
      remove(this);
    }
  }

  private final long capacity;
  private final long slowCapacity;
  private final Set<Claim> waiting = new LinkedHashSet<>();
  private final Set<Claim> prompt = new LinkedHashSet<>();
  private final Set<Claim> slow = new LinkedHashSet<>();

  LargeMessages(long capacity, long maxMessageBytes) {
    this.capacity = capacity;
    this.slowCapacity = maxMessageBytes;
  }

  /** The owner is woken when the claim is granted or revoked. */
  synchronized Claim claim(long bytes, Inflow owner) {
    Claim claim = new Claim(bytes, owner);
    waiting.add(claim);
    grant();
    return claim;
  }

  private synchronized void remove(Claim claim) {
    waiting.remove(claim);
    prompt.remove(claim);
    slow.remove(claim);
    grant();
  }

  private void grant() {
    long used = bytesOf(prompt);
    for (Iterator<Claim> queue = waiting.iterator(); queue.hasNext(); ) {
      Claim next = queue.next();
      if (used > 0 && used + next.bytes > capacity) {
        return;
      }
      queue.remove();
      prompt.add(next);
      used += next.bytes;
      next.grantedNanos = System.nanoTime();
      next.granted = true;
      next.owner.wake();
    }
  }

  private static long bytesOf(Set<Claim> claims) {
    long sum = 0;
    for (Claim claim : claims) {
      sum += claim.bytes;
    }
    return sum;
  }

  /** Makes room for the claims that wait. Call it a few times a second. */
  synchronized void tick() {
    if (waiting.isEmpty()) {
      return;
    }
    for (Claim claim : List.copyOf(prompt)) {
      if (!claim.arrived
          && System.nanoTime() - claim.grantedNanos > SLOW_NANOS
          && bytesOf(slow) + claim.bytes <= slowCapacity) {
        prompt.remove(claim);
        slow.add(claim);
      }
    }
    grant();
    if (!waiting.isEmpty()) {
      prompt.stream()
          .filter(
              claim ->
                  !claim.arrived && claim.owner.isSilent(TimeUnit.SECONDS.toNanos(SILENT_SECONDS)))
          .findFirst()
          .ifPresent(
              claim -> {
                claim.revoked = true;
                claim.owner.wake();
              });
    }
  }
}
