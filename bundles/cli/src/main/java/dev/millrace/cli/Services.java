package dev.millrace.cli;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.cli.plugins.BundleSets;
import dev.millrace.internal.hub.Consoles;
import dev.millrace.internal.hub.Hubs;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.ingest.RecordingFormat;
import dev.millrace.internal.journal.Journals;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/**
 * What the commands work with. Each is looked up when it is asked for, since a bundle may be
 * updated meanwhile.
 */
public record Services(BundleContext context) {
  public ChunkStore store() {
    return find(ChunkStore.class);
  }

  public Ingestor ingestor() {
    return find(Ingestor.class);
  }

  public IngestMetrics metrics() {
    return find(IngestMetrics.class);
  }

  public Subscriptions subscriptions() {
    return find(Subscriptions.class);
  }

  public RecordingFormat format() {
    return find(RecordingFormat.class);
  }

  Journals journals() {
    return start(BundleSets.JOURNAL, Journals.class);
  }

  TableStore.Provider tables() {
    return start(BundleSets.TABLES, TableStore.Provider.class);
  }

  Hubs hubs() {
    return start(BundleSets.HUB, Hubs.class);
  }

  Consoles consoles() {
    return start(BundleSets.CONSOLE, Consoles.class);
  }

  private <T> T start(String set, Class<T> type) {
    if (context.getServiceReference(type) == null) {
      new BundleSets(context).start(set);
    }
    return find(type);
  }

  private <T> T find(Class<T> type) {
    ServiceReference<T> reference = context.getServiceReference(type);
    T service = reference == null ? null : context.getService(reference);
    if (service == null) {
      throw new InputException(
          "Millrace", "no bundle that is running offers " + type.getSimpleName());
    }
    return service;
  }
}
