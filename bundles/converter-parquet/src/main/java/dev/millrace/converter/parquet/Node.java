package dev.millrace.converter.parquet;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet field's Arrow type, and the converter that passes its values to the enclosing field.
 */
record Node(DataType type, Converter converter) {
  /** One value of a field, whether or not the field is repeated. */
  static Node of(Type field, @Nullable DataType hint, Consumer<Object> output) {
    if (field.isPrimitive()) {
      Leaf leaf = new Leaf(field.asPrimitiveType(), hint, output);
      return new Node(leaf.type, leaf);
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    boolean map =
        logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
            || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
    if ((map || logical instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation)
        && group.getFieldCount() == 1
        && group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
      return list(group, map, hint, output);
    }
    Group struct =
        new Group(
            group,
            hint,
            values -> {
              Map<String, @Nullable Object> fields = new HashMap<>();
              IntStream.range(0, values.size())
                  .forEach(i -> fields.put(group.getFieldName(i), values.get(i)));
              output.accept(fields);
            });
    return new Node(DataType.struct(struct.fields), struct);
  }

  /** Older writers left out the group around a list's element. */
  private static Node list(
      GroupType group, boolean map, @Nullable DataType hint, Consumer<Object> output) {
    Type repeated = group.getType(0);
    boolean wrapped =
        !map
            && !repeated.isPrimitive()
            && repeated.asGroupType().getFieldCount() == 1
            && !repeated.getName().equals("array")
            && !repeated.getName().equals(group.getName() + "_tuple");
    Field hinted = hint == null || hint.children().size() != 1 ? null : hint.children().get(0);
    List<@Nullable Object> items = new ArrayList<>();
    Node element;
    if (wrapped) {
      Group wrapper =
          new Group(
              repeated.asGroupType(),
              hinted == null ? null : DataType.struct(List.of(hinted)),
              values -> items.add(values.get(0)));
      element = new Node(wrapper.fields.get(0).type(), wrapper);
    } else {
      element = of(repeated, hinted == null ? null : hinted.type(), items::add);
    }
    Field item =
        new Field(
            map ? "entries" : "item",
            element.type,
            wrapped && repeated.asGroupType().getType(0).isRepetition(Type.Repetition.OPTIONAL));
    int size = hint == null ? -1 : FixedLists.sizeOf(hint);
    DataType type =
        map && element.type.children().size() == 2
            ? DataType.map(item, hint != null && hint.kind() == TypeKind.MAP && hint.isOrdered())
            : size >= 0 ? DataType.fixedList(item, size) : DataType.list(TypeKind.LIST, item);
    return new Node(
        type,
        new GroupConverter() {
          @Override
          public Converter getConverter(int index) {
            return element.converter;
          }

          @Override
          public void start() {
            items.clear();
          }

          @Override
          public void end() {
            output.accept(new ArrayList<>(items));
          }
        });
  }

  /** Gathers a value for each field of a group. A field that is repeated gives a list. */
  static final class Group extends GroupConverter {
    final List<Field> fields = new ArrayList<>();
    private final List<Converter> converters = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();
    private final Map<Integer, List<Object>> repeated = new HashMap<>();
    private final Consumer<List<@Nullable Object>> output;

    /** The output must not keep the list that it receives, because the list is reused. */
    Group(GroupType group, @Nullable DataType hint, Consumer<List<@Nullable Object>> output) {
      this.output = output;
      for (Type field : group.getFields()) {
        int index = fields.size();
        boolean many = field.isRepetition(Type.Repetition.REPEATED);
        Field hinted =
            hint == null || hint.children().size() != group.getFieldCount()
                ? null
                : hint.children().get(index);
        Node node =
            of(
                field,
                hinted == null ? null : hinted.type(),
                many
                    ? repeated.computeIfAbsent(index, unused -> new ArrayList<>())::add
                    : value -> values.set(index, value));
        fields.add(
            new Field(
                field.getName(),
                many
                    ? DataType.list(TypeKind.LIST, new Field("item", node.type, false))
                    : node.type,
                field.isRepetition(Type.Repetition.OPTIONAL),
                hinted == null ? Map.of() : hinted.metadata()));
        converters.add(node.converter);
        values.add(null);
      }
    }

    @Override
    public Converter getConverter(int index) {
      return converters.get(index);
    }

    @Override
    public void start() {
      Collections.fill(values, null);
      repeated.values().forEach(List::clear);
    }

    @Override
    public void end() {
      repeated.forEach((index, items) -> values.set(index, new ArrayList<>(items)));
      output.accept(values);
    }
  }
}
