package dev.millrace.bag.decode;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Protobuf message, as the struct that Rerun makes of it. An enum is its name and its value, a
 * oneof is a struct of its members, and a field that can be unset is then null. Arrow has no type
 * that contains itself, so such a field stays as bytes.
 */
record ProtobufType(String name, Descriptors descriptors) implements MessageType {
  private static final int STRING = 9;
  private static final int MESSAGE = 11;
  private static final int BYTES = 12;
  private static final int ENUM = 14;

  /** Adds one value, given as a number or as the place and length of its bytes. */
  @FunctionalInterface
  interface Step {
    void add(byte[] data, int start, long value);
  }

  record Plan(DataType type, int wireType, Function<ColumnBuilder, Step> bind) {}

  @Override
  public Decoder decoder(@Nullable Predicate<String> needed) {
    Plan plan = message(List.of("." + name), needed, new TypeBudget());
    return Decoder.of(plan.type, column -> plan.bind.apply(column)::add);
  }

  /**
   * Plans the last type of a path. The types before it contain it, which reveals a recursive type.
   */
  private Plan message(List<String> path, @Nullable Predicate<String> needed, TypeBudget budget) {
    Descriptors.Definition definition = descriptors.message(path.get(path.size() - 1));
    List<ProtobufMessage.Slot> slots = new ArrayList<>();
    for (Descriptors.Member member : definition.members()) {
      budget.spend(path.size());
      if (needed == null || needed.test(member.name())) {
        boolean isMap =
            member.type() == MESSAGE
                && member.repeated()
                && descriptors.message(member.typeName()).isMapEntry();
        boolean nullIfUnset =
            member.type() == MESSAGE || (member.hasPresence() && !definition.isMapEntry());
        slots.add(
            new ProtobufMessage.Slot(
                member, value(member, path, needed, budget), isMap, nullIfUnset));
      }
    }
    return new ProtobufMessage(slots, definition).plan();
  }

  private Plan value(
      Descriptors.Member member,
      List<String> path,
      @Nullable Predicate<String> needed,
      TypeBudget budget) {
    return switch (member.type()) {
      case 1 -> number(TypeKind.FLOAT64, WireReader.FIXED_64);
      case 2 -> number(TypeKind.FLOAT32, WireReader.FIXED_32);
      case 3 -> number(TypeKind.INT64, WireReader.VARINT);
      case 4 -> number(TypeKind.UINT64, WireReader.VARINT);
      case 5 -> number(TypeKind.INT32, WireReader.VARINT);
      case 6 -> number(TypeKind.UINT64, WireReader.FIXED_64);
      case 7 -> number(TypeKind.UINT32, WireReader.FIXED_32);
      case 8 ->
          new Plan(
              DataType.of(TypeKind.BOOL),
              WireReader.VARINT,
              column -> (data, start, value) -> column.addBoolean(value != 0));
      case STRING ->
          new Plan(
              DataType.of(TypeKind.UTF8),
              WireReader.DELIMITED,
              column -> (data, start, length) -> column.addText(data, start, (int) length));
      case MESSAGE ->
          path.contains(member.typeName())
              ? bytes(false)
              : message(
                  Stream.concat(path.stream(), Stream.of(member.typeName())).toList(),
                  needed,
                  budget);
      case BYTES -> bytes(needed != null);
      case 13 -> number(TypeKind.UINT32, WireReader.VARINT);
      case ENUM -> named(descriptors.namesOf(member.typeName()));
      case 15 -> number(TypeKind.INT32, WireReader.FIXED_32);
      case 16 -> number(TypeKind.INT64, WireReader.FIXED_64);
      case 17, 18 ->
          new Plan(
              DataType.of(member.type() == 17 ? TypeKind.INT32 : TypeKind.INT64),
              WireReader.VARINT,
              column -> (data, start, value) -> column.addLong((value >>> 1) ^ -(value & 1)));
      default ->
          throw new MalformedDataException(
              "their field '" + member.name() + "' is a group, or of an unknown type");
    };
  }

  private static Plan number(TypeKind kind, int wireType) {
    return new Plan(
        DataType.of(kind), wireType, column -> (data, start, bits) -> column.addLong(bits));
  }

  private static Plan bytes(boolean asBlob) {
    return asBlob
        ? new Plan(
            Decoder.BLOB,
            WireReader.DELIMITED,
            column -> {
              Decoder.Reader blobs = Decoder.BYTES.into(column);
              return (data, start, length) -> blobs.read(data, start, (int) length);
            })
        : new Plan(
            DataType.of(TypeKind.BINARY),
            WireReader.DELIMITED,
            column ->
                (data, start, length) ->
                    Values.add(column, ByteBuffer.wrap(data, start, (int) length)));
  }

  private static Plan named(Map<Integer, String> names) {
    DataType type =
        DataType.struct(
            List.of(
                new Field("name", DataType.of(TypeKind.UTF8), true),
                new Field("value", DataType.of(TypeKind.INT32), true)));
    return new Plan(
        type,
        WireReader.VARINT,
        column ->
            (data, start, value) -> {
              Values.add(column.field(0), names.get((int) value));
              column.field(1).addLong(value);
              column.endStruct();
            });
  }
}
