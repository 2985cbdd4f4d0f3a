package dev.millrace.internal.read;

import dev.millrace.api.ingest.DamagePolicy;

/**
 * The link from a {@link Shelf} to the reading that it serves. Through it, the shelf charges memory
 * to the reading and learns when it is closed. Any thread may use it.
 */
public interface Lease {
  DamagePolicy onDamage();

  /** Counts memory that the reading keeps until it is closed. This may wait until there is room. */
  void charge(long bytes);

  /** Like {@link #charge}, but never waits. It returns false unless there is plenty of room now. */
  boolean tryCharge(long bytes);

  /** Runs an action when the reading is closed, or at once if it is closed already. */
  void onClose(Runnable release);

  /** Closes the reading, and tells its user why. */
  void revoke(String reason);
}
