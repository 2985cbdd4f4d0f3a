package dev.millrace.launcher;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;

/**
 * Felix 7.0.5 remembers that a bundle once used a service for as long as the service is registered.
 * Declarative Services uses Configuration Admin in the name of every bundle with a component, so
 * each plug-in that is uninstalled would leave about 10 kB behind. No API removes the entry.
 */
public final class UsageLeak {
  private UsageLeak() {}

  /** Has a framework that is running forget its uninstalled bundles. */
  public static void plug(BundleContext system) throws ReflectiveOperationException {
    Map<?, ?> usages = (Map<?, ?>) field(field(system.getBundle(), "m_registry"), "m_inUseMap");
    system.addBundleListener(
        new SynchronousBundleListener() {
          @Override
          public void bundleChanged(BundleEvent event) {
            if (event.getType() == BundleEvent.UNINSTALLED) {
              usages.remove(event.getBundle());
            }
          }
        });
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return requireNonNull(field.get(owner));
  }
}
