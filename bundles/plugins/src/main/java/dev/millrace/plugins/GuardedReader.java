package dev.millrace.plugins;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A converter's reader. Whatever that plug-in, or the library beneath it, throws becomes an error
 * about the file, and so does a batch that does not match the schema.
 */
final class GuardedReader implements TableReader {
  private final String file;
  private final String format;
  private final TableReader reader;
  private final TableSchema schema;

  GuardedReader(String file, String format, Callable<TableReader> opener) {
    this.file = file;
    this.format = format;
    this.reader = required(opener, "reader");
    try {
      this.schema = required(reader::schema, "schema");
    } catch (InputException e) {
      close();
      throw e;
    }
  }

  private <T> T required(Callable<T> call, String what) {
    return requireNonNull(
        guarded(() -> requireNonNull(call.call(), "the converter gave no " + what)));
  }

  private <T> @Nullable T guarded(Callable<@Nullable T> call) {
    try {
      return call.call();
    } catch (InputException e) {
      throw e;
    } catch (Exception | Error e) {
      throw failure(GuardedConverter.describe(e));
    }
  }

  private InputException failure(String cause) {
    return new InputException(file, "cannot be read as " + format + ": " + cause);
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    return guarded(
        () -> {
          List<Column> batch = reader.next();
          return batch == null || batch.isEmpty() ? batch : checked(List.copyOf(batch));
        });
  }

  private List<Column> checked(List<Column> batch) {
    List<Field> fields = schema.fields();
    boolean fits = batch.size() == fields.size();
    for (int i = 0; fits && i < batch.size(); i++) {
      fits =
          batch.get(i).length() == batch.get(0).length()
              && batch.get(i).type().equals(fields.get(i).type());
    }
    if (!fits) {
      throw failure(
          "the converter gave a batch whose columns differ in length, or do not match the schema's columns in number or type");
    }
    return batch;
  }

  @Override
  public void close() {
    guarded(
        () -> {
          reader.close();
          return null;
        });
  }
}
