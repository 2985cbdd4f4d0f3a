package dev.millrace.internal.read;

import dev.millrace.api.ingest.DamagePolicy;

/** One reading, as the shelves that serve it see it. Any thread may use it. */
public interface Lease {
  DamagePolicy onDamage();

  /** Counts memory that the reading keeps until it is closed. This may wait until there is room. */
  void charge(long bytes);

  /** Likewise, but only if there is plenty of room now. */
  boolean tryCharge(long bytes);

  /** Has something done when the reading is closed, or at once if it is closed already. */
  void onClose(Runnable release);

  /** Closes the reading, and tells its user why. */
  void revoke(String reason);
}
