package dev.millrace.bag.decode;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Puts the fields of a Protobuf message, which come in any order or not at all, into the fields of
 * a struct.
 */
final class ProtobufMessage {
  record Slot(
      Descriptors.Member member, ProtobufType.Plan value, boolean isMap, boolean nullIfUnset) {
    DataType type() {
      return isMap
          ? DataType.map(new Field("entries", value.type(), false), false)
          : member.repeated() ? DataType.listOf(value.type()) : value.type();
    }
  }

  /** The struct's fields. Each has one slot, or those of a oneof. */
  private final List<List<Slot>> groups;

  private final Descriptors.Definition definition;

  ProtobufMessage(List<Slot> slots, Descriptors.Definition definition) {
    this.definition = definition;
    Map<Object, List<Slot>> grouped = new LinkedHashMap<>();
    for (Slot slot : slots) {
      int oneof = slot.member.oneof();
      ByteReader.require(
          oneof < definition.oneofs().size(), "their definition names a oneof that it lacks");
      ByteReader.require(
          !slot.isMap || slot.value.type().children().size() == 2,
          "their definition has a map without a key and a value");
      grouped
          .computeIfAbsent(
              oneof < 0 ? grouped.size() : definition.oneofs().get(oneof),
              unused -> new ArrayList<>())
          .add(slot);
    }
    groups = List.copyOf(grouped.values());
  }

  ProtobufType.Plan plan() {
    List<Field> fields = new ArrayList<>();
    for (List<Slot> group : groups) {
      List<Field> own =
          group.stream()
              .map(
                  slot ->
                      new Field(
                          slot.member.name(),
                          slot.type(),
                          !definition.isMapEntry() || !fields.isEmpty()))
              .toList();
      fields.add(
          own.size() == 1
              ? own.get(0)
              : new Field(
                  definition.oneofs().get(group.get(0).member.oneof()),
                  DataType.struct(own),
                  true));
    }
    return new ProtobufType.Plan(DataType.struct(fields), WireReader.DELIMITED, Bound::new);
  }

  /** One field's column, and what the current message has for it. */
  private static final class Target {
    final Slot slot;
    final ColumnBuilder column;
    final ProtobufType.Step step;
    final Target[] group;

    /** A map's entries, as their starts and lengths. */
    final List<WireReader> entries = new ArrayList<>();

    boolean seen;
    int start;
    long value;

    Target(Slot slot, ColumnBuilder column, Target[] group) {
      this.slot = slot;
      this.column = column;
      this.group = group;
      this.step = slot.value.bind().apply(slot.member.repeated() ? column.items() : column);
    }

    void take(WireReader in) {
      int expected = slot.value.wireType();
      if (slot.member.repeated()
          && in.wireType == WireReader.DELIMITED
          && expected != WireReader.DELIMITED) {
        for (WireReader packed = in.inner(); packed.remaining() > 0; ) {
          step.add(in.array(), 0, packed.scalar(expected));
        }
      } else if (in.wireType != expected) {
        throw new MalformedDataException(
            "its field '" + slot.member.name() + "' is not of the defined type");
      } else if (slot.isMap) {
        entries.add(in.inner());
      } else if (slot.member.repeated()) {
        step.add(in.array(), in.start, in.value);
      } else {
        ByteReader.require(
            !seen
                || expected != WireReader.DELIMITED
                || slot.value.type().kind() != TypeKind.STRUCT,
            "it has a nested message in several pieces");
        for (Target rival : group) {
          rival.seen = false;
        }
        start = in.start;
        value = in.value;
      }
      seen = true;
    }

    void finish(byte[] data) {
      if (!seen && (slot.nullIfUnset || slot.member.repeated())) {
        column.addNull();
      } else if (slot.member.repeated()) {
        if (slot.isMap) {
          addEntries(data);
        }
        column.endList();
      } else {
        step.add(data, seen ? start : 0, seen ? value : 0);
      }
      seen = false;
    }

    /**
     * Adds a map's entries sorted by key, since writers use any order. Of two entries with the same
     * key, the later one wins.
     */
    private void addEntries(byte[] data) {
      ColumnBuilder unsorted = new ColumnBuilder(slot.value.type());
      ProtobufType.Step adder = slot.value.bind().apply(unsorted);
      entries.forEach(entry -> adder.add(data, entry.position(), entry.remaining()));
      entries.clear();
      Column all = unsorted.view();
      Column keys = all.child(0);
      TypeKind kind = keys.type().kind();
      Comparator<Integer> order =
          kind == TypeKind.UTF8
              ? Comparator.comparing(keys::getString)
              : kind == TypeKind.BOOL
                  ? Comparator.comparing(keys::getBoolean)
                  : Comparator.comparingLong(keys::getLong);
      ByteReader.require(
          kind == TypeKind.UTF8 || kind == TypeKind.BOOL || kind.isInteger(),
          "its map has keys that Protobuf does not allow");
      SortedMap<Integer, Integer> latest = new TreeMap<>(order);
      IntStream.range(0, all.length()).forEach(entry -> latest.put(entry, entry));
      latest.values().forEach(entry -> column.items().append(all, entry, entry + 1));
    }
  }

  private final class Bound implements ProtobufType.Step {
    private final ColumnBuilder column;
    private final Target[][] targets = new Target[groups.size()][];
    private final Map<Integer, Target> byNumber = new HashMap<>();
    private final WireReader in = new WireReader(new byte[0], 0, 0);

    Bound(ColumnBuilder column) {
      this.column = column;
      for (int i = 0; i < targets.length; i++) {
        List<Slot> group = groups.get(i);
        targets[i] = new Target[group.size()];
        for (int k = 0; k < group.size(); k++) {
          targets[i][k] =
              new Target(
                  group.get(k),
                  group.size() == 1 ? column.field(i) : column.field(i).field(k),
                  targets[i]);
          byNumber.put(group.get(k).member.number(), targets[i][k]);
        }
      }
    }

    @Override
    public void add(byte[] data, int start, long length) {
      for (in.reset(data, start, (int) length); in.next(); ) {
        Target target = byNumber.get(in.number);
        if (target != null) {
          target.take(in);
        }
      }
      for (int i = 0; i < targets.length; i++) {
        boolean chosen = false;
        for (Target target : targets[i]) {
          chosen |= target.seen;
        }
        if (targets[i].length > 1 && !chosen) {
          column.field(i).addNull();
          continue;
        }
        for (Target target : targets[i]) {
          target.finish(data);
        }
        if (targets[i].length > 1) {
          column.field(i).endStruct();
        }
      }
      column.endStruct();
    }
  }
}
