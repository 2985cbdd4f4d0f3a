package dev.millrace.internal.hub;

import dev.millrace.internal.journal.JournalSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a hub runs.
 *
 * @param port 0 for any that is free
 * @param storage its data directory and memory limit, which count without a journal too
 * @param ingestTime whether temporal data gets the timeline {@code ingest_time}
 * @param tls null for plain text
 */
public record HubSettings(
    String bind, int port, JournalSettings storage, boolean ingestTime, @Nullable Tls tls) {

  /** Two PEM files: the chain of certificates, and the key in PKCS #8. */
  public record Tls(Path certificate, Path key) {}
}
