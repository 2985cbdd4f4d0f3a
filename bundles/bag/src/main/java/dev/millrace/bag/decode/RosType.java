package dev.millrace.bag.decode;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A ROS message, in CDR or in the serialisation of ROS 1. Its definition is compiled to a tree of
 * steps, one for each field.
 */
record RosType(String fullName, RosDefinitions definitions) implements MessageType {
  /** Reads one value. */
  @FunctionalInterface
  private interface Step {
    void read(RosReader in);
  }

  /**
   * A type, and the way to bind its step to a column. Without a column, the step passes over the
   * value.
   */
  private record Plan(
      DataType type, boolean takesBytes, Function<@Nullable ColumnBuilder, Step> bind) {}

  @Override
  public String name() {
    return fullName.replace('/', '.');
  }

  @Override
  public Decoder decoder(@Nullable Predicate<String> needed) {
    Plan plan = struct(fullName, needed, new TypeBudget(), 0);
    return Decoder.of(
        plan.type,
        column -> {
          Step step = plan.bind.apply(column);
          RosReader in = new RosReader(definitions.ros1);
          return (data, at, length) -> {
            in.begin(data, at, length);
            step.read(in);
            in.finish();
          };
        });
  }

  private Plan struct(
      String type, @Nullable Predicate<String> needed, TypeBudget budget, int depth) {
    List<RosDefinitions.Member> members = definitions.membersOf(type);
    List<Plan> plans = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    int[] places = new int[members.size()];
    for (RosDefinitions.Member member : members) {
      budget.spend(depth);
      Plan item = single(member.type(), needed, budget, depth + 1);
      Plan plan =
          member.count() == RosDefinitions.SINGLE
              ? item
              : array(item, member.count(), needed != null);
      boolean kept = needed == null || needed.test(member.name());
      places[plans.size()] = kept ? fields.size() : -1;
      plans.add(plan);
      if (kept) {
        fields.add(new Field(member.name(), plan.type, true));
      }
    }
    // CDR gives a struct without fields one byte.
    int filler = members.isEmpty() && !definitions.ros1 ? 1 : 0;
    return new Plan(
        DataType.struct(fields),
        filler > 0 || plans.stream().anyMatch(Plan::takesBytes),
        column -> {
          Step[] steps = new Step[places.length];
          Arrays.setAll(
              steps,
              i ->
                  plans
                      .get(i)
                      .bind
                      .apply(column == null || places[i] < 0 ? null : column.field(places[i])));
          return in -> {
            in.take(filler);
            for (Step step : steps) {
              step.read(in);
            }
            if (column != null) {
              column.endStruct();
            }
          };
        });
  }

  private Plan single(
      String type, @Nullable Predicate<String> needed, TypeBudget budget, int depth) {
    return switch (type) {
      case "string" ->
          new Plan(DataType.of(TypeKind.UTF8), true, column -> in -> in.string(column));
      case "wstring" ->
          new Plan(DataType.of(TypeKind.UTF8), true, column -> in -> in.wideString(column));
      case "bool" ->
          new Plan(
              DataType.of(TypeKind.BOOL),
              true,
              column -> column == null ? in -> in.take(1) : in -> column.addBoolean(in.u8() != 0));
      case "byte" -> number(definitions.ros1 ? TypeKind.INT8 : TypeKind.UINT8);
      case "char" -> number(TypeKind.UINT8);
      case "int8",
          "uint8",
          "int16",
          "uint16",
          "int32",
          "uint32",
          "int64",
          "uint64",
          "float32",
          "float64" ->
          number(TypeKind.valueOf(type.toUpperCase(Locale.ROOT)));
      default -> struct(type, needed, budget, depth);
    };
  }

  private static Plan number(TypeKind kind) {
    int width = DataType.of(kind).size();
    return new Plan(DataType.of(kind), true, column -> in -> in.numbers(column, width, 1));
  }

  private static Plan array(Plan item, long fixedCount, boolean blobs) {
    // Otherwise a message of a few bytes could claim billions of them.
    ByteReader.require(item.takesBytes, "their type has an array of empty values");
    TypeKind kind = item.type.kind();
    boolean packed = kind != TypeKind.BOOL && kind != TypeKind.UTF8 && kind != TypeKind.STRUCT;
    return new Plan(
        blobs && kind == TypeKind.UINT8 ? Decoder.BLOB : DataType.listOf(item.type),
        fixedCount != 0,
        column -> {
          ColumnBuilder items = column == null ? null : column.items();
          Step step = item.bind.apply(items);
          int width = packed ? item.type.size() : 0;
          return in -> {
            long count = fixedCount == RosDefinitions.COUNTED ? in.count() : fixedCount;
            if (packed) {
              in.numbers(items, width, count);
            } else {
              for (long i = 0; i < count; i++) {
                step.read(in);
              }
            }
            if (column != null) {
              column.endList();
            }
          };
        });
  }
}
