package dev.millrace.internal.inputs;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link PartFolder} one after the other, with one open at a time. A column that a
 * part lacks is null there.
 */
final class PartsTable implements TableReader {
  private final PartFolder folder;
  private final Function<ByteSource, TableReader> opener;
  private final List<Field> keys;
  private final TableSchema schema;
  private int part = -1;
  private @Nullable ByteSource bytes;
  private @Nullable TableReader reader;

  PartsTable(PartFolder folder, Function<ByteSource, TableReader> opener) {
    this.folder = folder;
    this.opener = opener;
    Map<String, Field> fields = new LinkedHashMap<>();
    Map<String, String> metadata = new HashMap<>();
    while (advance()) {
      TableSchema own = requireNonNull(reader).schema();
      own.metadata().forEach(metadata::putIfAbsent);
      own.fields()
          .forEach(
              field ->
                  fields.merge(
                      field.name(),
                      new Field(field.name(), field.type(), true, field.metadata()),
                      this::either));
    }
    part = -1;
    keys = folder.keys().stream().filter(key -> !fields.containsKey(key.name())).toList();
    schema =
        new TableSchema(Stream.concat(fields.values().stream(), keys.stream()).toList(), metadata);
  }

  /** A writer may give a column no type in a part where it has only nulls. */
  private Field either(Field earlier, Field later) {
    if (earlier.type().equals(later.type())
        || later.type().kind() == TypeKind.NULL
        || earlier.type().kind() == TypeKind.NULL) {
      return earlier.type().kind() == TypeKind.NULL ? later : earlier;
    }
    close();
    throw new InputException(
        folder.parts.get(part).toString(),
        "column '"
            + later.name()
            + "' has type "
            + later.type()
            + " here and "
            + earlier.type()
            + " in an earlier part, so they are not one table; name the files instead of their folder");
  }

  private boolean advance() {
    close();
    if (part + 1 == folder.parts.size()) {
      return false;
    }
    ByteSource opened = ByteSource.of(folder.parts.get(++part));
    bytes = opened;
    reader = opener.apply(opened);
    return true;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    while (reader != null || advance()) {
      TableReader current = requireNonNull(reader);
      List<Column> batch = current.next();
      if (batch == null) {
        close();
      } else if (!batch.isEmpty()) {
        List<String> names = current.schema().fields().stream().map(Field::name).toList();
        return schema.fields().stream()
            .map(
                field -> {
                  int own = names.indexOf(field.name());
                  return own >= 0 && batch.get(own).type().equals(field.type())
                      ? batch.get(own)
                      : constant(field, batch.get(0).length());
                })
            .toList();
      }
    }
    return null;
  }

  private Column constant(Field field, int rows) {
    ColumnBuilder one = new ColumnBuilder(field.type());
    Values.add(one, keys.contains(field) ? folder.valueOf(field, folder.parts.get(part)) : null);
    ColumnBuilder all = new ColumnBuilder(field.type());
    all.repeat(one.view(), 0, rows);
    return all.view();
  }

  @Override
  public void close() {
    ByteSource file = bytes;
    TableReader table = reader;
    bytes = null;
    reader = null;
    try (file) {
      Optional.ofNullable(table).ifPresent(TableReader::close);
    } catch (IOException e) {
      throw new InputException(folder.folder.toString(), InputException.describe(e));
    }
  }
}
