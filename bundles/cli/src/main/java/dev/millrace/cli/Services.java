package dev.millrace.cli;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.RecordingFormat;
import dev.millrace.api.store.ChunkStore;

/** What the commands work with. */
record Services(
    ChunkStore store, Ingestor ingestor, IngestMetrics metrics, RecordingFormat format) {}
