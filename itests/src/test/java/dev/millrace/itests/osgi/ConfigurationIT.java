package dev.millrace.itests.osgi;

import static org.junit.Assert.assertNotNull;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;

import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.journal.Journal;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.inject.Inject;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationEvent;
import org.osgi.service.cm.ConfigurationListener;

@RunWith(PaxExam.class)
public class ConfigurationIT {
  @Rule public final TemporaryFolder data = new TemporaryFolder();
  @Inject BundleContext context;
  @Inject Plugins plugins;

  @Configuration
  public Option[] configuration() throws IOException {
    return new Option[] {
      Distribution.bundles(), frameworkProperty("millrace.home").value(Distribution.HOME.toString())
    };
  }

  /** Holds up the thread that delivers configurations, as a busy machine would. */
  private static final class Delay implements ConfigurationListener {
    static void register(BundleContext context) {
      context.registerService(ConfigurationListener.class, new Delay(), null);
    }

    @Override
    public void configurationEvent(ConfigurationEvent event) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
    }
  }

  /** As in `tag DIR`, which reads the directory before it starts a hub on it. */
  @Test
  public void aComponentOfARunningBundleIsActiveOnceItIsConfigured() {
    plugins.start("configuration");
    plugins.start("log");
    plugins.start("journal");
    Delay.register(context);
    plugins.configure(
        Journal.CONFIGURATION,
        Map.of("directory", data.getRoot().toString(), "memory.limit", 200_000_000L));
    assertNotNull(context.getServiceReference(Journal.class));
  }
}
