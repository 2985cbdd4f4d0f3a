package dev.millrace.cli;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.RecordingFormat;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.subscribe.Subscriptions;
import org.osgi.framework.BundleContext;

/** What the commands work with. */
public record Services(
    BundleContext context,
    ChunkStore store,
    Ingestor ingestor,
    IngestMetrics metrics,
    Subscriptions subscriptions,
    RecordingFormat format) {}
