package dev.millrace.plugins;

import java.util.concurrent.atomic.AtomicLong;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleListener;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.FrameworkListener;
import org.osgi.framework.ServiceEvent;

/**
 * Decides at which polls of the plug-in directory the plug-ins' components are checked for
 * failures.
 *
 * <p>Declarative Services has no event for a component that fails. But a component is started only
 * after a file, a bundle or a service has changed, or when its service is first asked for, and the
 * framework reports an error if that service cannot be made. Starting may take any time, so the
 * components are checked at the 1st, 2nd, 4th, 8th... poll after the last such event. An idle hub
 * soon checks almost never. Any thread may call this class.
 */
final class CheckSchedule implements AllServiceListener, BundleListener, FrameworkListener {
  private final AtomicLong pollsSinceChange = new AtomicLong();

  /** Counts one poll, and returns whether the components are to be checked in it. */
  boolean poll() {
    return Long.bitCount(pollsSinceChange.incrementAndGet()) == 1;
  }

  /** Starts the schedule over. */
  void changed() {
    pollsSinceChange.set(0);
  }

  @Override
  public void serviceChanged(ServiceEvent event) {
    changed();
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    changed();
  }

  @Override
  public void frameworkEvent(FrameworkEvent event) {
    changed();
  }
}
