package dev.millrace.bag.map;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import org.jspecify.annotations.Nullable;

/** The forms of messages that have no mapping. */
public final class Structs {
  private Structs() {}

  /** One struct for each message, and on request a series for each of its numbers. */
  public static void map(Rows rows, String type, boolean scalars) {
    rows.put(Specs.custom(type + ":message", type, rows.messages.type()), rows.messages).emit();
    if (scalars) {
      plot(rows, rows.entity, rows.messages, null);
    }
  }

  /**
   * The numbers in a list are the instances of one series. Headers, bytes and lists within lists
   * are left out.
   */
  private static void plot(Rows rows, EntityPath entity, Column values, @Nullable Column lists) {
    TypeKind kind = values.type().kind();
    if (kind == TypeKind.STRUCT) {
      for (int i = 0; i < values.type().children().size(); i++) {
        String name = values.type().children().get(i).name();
        if (!name.isEmpty() && !name.equals("header")) {
          plot(rows, entity.child(name), Columns.nullWith(values.child(i), values), lists);
        }
      }
    } else if (kind == TypeKind.LIST
        && lists == null
        && values.type().element().kind() != TypeKind.UINT8) {
      plot(rows, entity, values.child(0), values);
    } else if (kind == TypeKind.BOOL || kind.isInteger() || kind.isFloat()) {
      Column numbers = Columns.doubles(values);
      (lists == null
              ? rows.put(Specs.SCALARS, numbers)
              : rows.putLists(Specs.SCALARS, Columns.relisted(lists, numbers)))
          .emit(entity);
    }
  }

  public static void mapBytes(Rows rows) {
    rows.put(Specs.of("McapMessage:data", "Blob"), rows.messages).emit();
  }
}
