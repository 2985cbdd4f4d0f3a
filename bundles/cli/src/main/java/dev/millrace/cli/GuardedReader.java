package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A converter's reader. Whatever that plug-in, or the library beneath it, throws becomes an error
 * about the file.
 */
final class GuardedReader implements TableReader {
  private final String file;
  private final String format;
  private final TableReader reader;

  GuardedReader(
      DataframeConverter converter, ByteSource bytes, TextHints hints, Consumer<String> notes) {
    this.file = bytes.name();
    this.format = converter.name();
    this.reader = requireNonNull(guarded(() -> converter.open(bytes, hints, notes)));
  }

  private <T> @Nullable T guarded(Supplier<@Nullable T> call) {
    try {
      return call.get();
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      throw new InputException(
          file,
          "cannot be read as "
              + format
              + ": "
              + Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
    }
  }

  @Override
  public TableSchema schema() {
    return requireNonNull(guarded(reader::schema));
  }

  @Override
  public @Nullable List<Column> next() {
    return guarded(reader::next);
  }

  @Override
  public void close() {
    reader.close();
  }
}
