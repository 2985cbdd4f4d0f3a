package dev.millrace.cli;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.RecordingFormat;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.cli.output.Terminal;
import java.util.function.ToIntFunction;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The command line, as the service that the launcher runs: arguments in, exit code out. */
@Component(service = ToIntFunction.class, property = "millrace.main=true")
public final class Cli implements ToIntFunction<String[]> {
  private final Services services;

  @Activate
  public Cli(
      @Reference ChunkStore store,
      @Reference Ingestor ingestor,
      @Reference IngestMetrics metrics,
      @Reference RecordingFormat format) {
    services = new Services(store, ingestor, metrics, format);
  }

  @Override
  public int applyAsInt(String[] arguments) {
    return MainCommand.run(arguments, services, Terminal.system());
  }
}
