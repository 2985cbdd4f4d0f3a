package dev.millrace.internal.query;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.read.RecordingProperties;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns {@code KEY=VALUE} into a recording's properties. */
public final class Tags {
  private static final int MAX_CHARS = 1000;

  private Tags() {}

  static String keyOf(String pair) {
    if (pair.indexOf('=') < 1) {
      throw new QueryException(
          "a property is KEY=VALUE, such as robot.name=r2, not '" + pair + "'");
    }
    return pair.substring(0, pair.indexOf('='));
  }

  static String valueOf(String pair) {
    return pair.substring(keyOf(pair).length() + 1);
  }

  /** Fails with a {@link QueryException} unless all of them can be set. */
  public static void check(List<String> pairs) {
    Set<String> keys = new HashSet<>();
    for (String pair : pairs) {
      String key = keyOf(pair);
      if (key.startsWith(".") || key.endsWith(".") || key.equals(RecordingProperties.START_TIME)) {
        throw new QueryException(
            "'"
                + key
                + "' cannot be set; a key is a word such as verdict, or a name and a field such as robot.name");
      } else if (pair.length() > MAX_CHARS) {
        throw new QueryException(
            "the property '"
                + key
                + "' has more than "
                + MAX_CHARS
                + " characters, which is the limit");
      } else if (!keys.add(key)) {
        throw new QueryException("the property '" + key + "' is given twice");
      }
    }
  }

  /**
   * Returns the static rows that set the properties. The rows replace the old values, even if those
   * were logged by a clock that is ahead. An empty value removes a property.
   */
  public static List<Message> messages(ChunkSource recording, List<String> pairs) {
    check(pairs);
    Map<String, RecordingProperties.Property> known = RecordingProperties.of(recording);
    List<Message> messages = new ArrayList<>();
    for (String pair : pairs) {
      String key = keyOf(pair);
      int dot = key.lastIndexOf('.');
      RecordingProperties.Property old = known.get(key);
      boolean isName = key.equals(RecordingProperties.NAME);
      Cell cell =
          cell(
              valueOf(pair),
              isName
                  || (old != null && old.cell().cell().instanceType().kind().isText() && dot >= 0));
      // One of Rerun's own components has a fixed type, so a value of another type goes beside it.
      ComponentDescriptor component =
          isName
              ? new ComponentDescriptor(
                  RecordingProperties.INFO + key,
                  "rerun.archetypes.RecordingInfo",
                  "rerun.components.Name")
              : old != null
                      && (old.component().descriptor().componentType() == null
                          || old.cell().cell().instanceType().equals(cell.instanceType()))
                  ? old.component().descriptor()
                  : ComponentDescriptor.of(key.substring(dot + 1));
      RowId id = RowId.next();
      if (old != null && old.cell().rowId().compareTo(id) >= 0) {
        id = new RowId(old.cell().rowId().nanos() + 1, id.counter());
      }
      EntityPath entity =
          old != null
              ? old.entity()
              : dot < 0
                  ? EntityPath.PROPERTIES
                  : EntityPath.PROPERTIES.child(key.substring(0, dot));
      messages.add(
          new Message.AddChunk(
              recording.id(),
              Chunk.builder(entity)
                  .add(Row.builder().id(id).with(component, cell).build())
                  .build()));
    }
    return messages;
  }

  /**
   * Chooses a value's type. A value becomes a number only if it has no extra zeros, so that 007 and
   * 1.10 stay text.
   */
  private static Cell cell(String text, boolean staysText) {
    if (!staysText && (text.equals("true") || text.equals("false"))) {
      return Cell.of(DataType.of(TypeKind.BOOL), List.of(Boolean.valueOf(text)));
    } else if (!staysText && text.matches("0|-?[1-9]\\d{0,17}")) {
      return Cell.of(DataType.of(TypeKind.INT64), List.of(Long.valueOf(text)));
    } else if (!staysText && text.matches("-?(0|[1-9]\\d{0,6})\\.(0|\\d{0,7}[1-9])")) {
      return Cell.of(DataType.of(TypeKind.FLOAT64), List.of(Double.valueOf(text)));
    }
    return Cell.of(DataType.of(TypeKind.UTF8), text.isEmpty() ? List.of() : List.of(text));
  }
}
