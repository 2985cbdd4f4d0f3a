package dev.millrace.internal.inputs;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.ParallelWriter;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Imports inputs into temporary .rrd files, for the commands that read through footers and load
 * nothing.
 */
public final class ImportedFiles implements AutoCloseable {
  private final List<ByteSource> files = new ArrayList<>();

  /** The shelf can be used until this is closed. */
  public Shelf add(Input input, DamagePolicy onDamage, Consumer<InputException> warnings) {
    ByteSource file =
        TemporaryFile.write(
            input.name(),
            out -> {
              ParallelWriter writer = new ParallelWriter(new RrdWriter(out));
              new DecodeAhead(input.imported(null, warnings)).drainTo(onDamage.sink(writer));
              writer.finish();
            });
    files.add(file);
    try {
      return Shelf.of(RrdFile.list(file, onDamage, warnings), Holding.Repeats.POSSIBLE);
    } catch (IOException e) {
      throw new InputException(input.name(), InputException.describe(e));
    }
  }

  @Override
  public void close() {
    for (ByteSource file : files) {
      try {
        file.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
