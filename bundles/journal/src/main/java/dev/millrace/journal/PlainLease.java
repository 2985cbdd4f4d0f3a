package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.internal.read.Lease;
import java.util.ArrayList;
import java.util.List;

/**
 * For the journal's own reading, which is bounded by the size of a segment and waits for nobody.
 * For one thread.
 */
final class PlainLease implements Lease, AutoCloseable {
  private final DamagePolicy onDamage;
  private final List<Runnable> releases = new ArrayList<>();

  PlainLease(DamagePolicy onDamage) {
    this.onDamage = onDamage;
  }

  @Override
  public DamagePolicy onDamage() {
    return onDamage;
  }

  @Override
  public void charge(long bytes) {}

  @Override
  public boolean tryCharge(long bytes) {
    return true;
  }

  @Override
  public void onClose(Runnable release) {
    releases.add(release);
  }

  @Override
  public void revoke(String reason) {
    throw new IllegalStateException(reason);
  }

  @Override
  public void close() {
    releases.forEach(Runnable::run);
    releases.clear();
  }
}
