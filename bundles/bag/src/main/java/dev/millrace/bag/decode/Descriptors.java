package dev.millrace.bag.decode;

import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages and enums of a Protobuf FileDescriptorSet. The field numbers here are those of
 * descriptor.proto. Protobuf's own library would add 2 MB to load, and cannot share a framework
 * with its lite version, which the catalog uses.
 */
final class Descriptors {
  /** A field. Its type is a number of descriptor.proto, and {@code oneof} is -1 outside of one. */
  record Member(
      String name,
      int number,
      int type,
      String typeName,
      boolean repeated,
      int oneof,
      boolean hasPresence) {}

  record Definition(List<Member> members, List<String> oneofs, boolean isMapEntry) {}

  private final Map<String, Definition> messages = new HashMap<>();
  private final Map<String, Map<Integer, String>> enums = new HashMap<>();
  private final TypeBudget budget = new TypeBudget();

  Descriptors(byte[] set) {
    for (WireReader file : parts(new WireReader(set, 0, set.length), 1)) {
      String scope = text(file, 2).isEmpty() ? "" : "." + text(file, 2);
      boolean implicit = text(file, 12).equals("proto3");
      parts(file, 4).forEach(message -> addMessage(scope, message, implicit, 0));
      parts(file, 5).forEach(values -> addEnum(scope, values));
    }
  }

  private void addMessage(String scope, WireReader message, boolean implicit, int depth) {
    budget.spend(depth);
    String name = scope + "." + text(message, 1);
    List<Member> members = new ArrayList<>();
    for (WireReader field : parts(message, 2)) {
      int oneof = number(field, 9, -1);
      members.add(
          new Member(
              text(field, 1),
              number(field, 3, 0),
              number(field, 5, 0),
              text(field, 6),
              number(field, 4, 0) == 3,
              oneof,
              !implicit || oneof >= 0));
    }
    messages.put(
        name,
        new Definition(
            members,
            parts(message, 8).stream().map(oneof -> text(oneof, 1)).toList(),
            parts(message, 7).stream().anyMatch(options -> number(options, 7, 0) != 0)));
    parts(message, 3).forEach(nested -> addMessage(name, nested, implicit, depth + 1));
    parts(message, 4).forEach(values -> addEnum(name, values));
  }

  private void addEnum(String scope, WireReader values) {
    Map<Integer, String> names = new HashMap<>();
    parts(values, 2).forEach(value -> names.putIfAbsent(number(value, 2, 0), text(value, 1)));
    enums.put(scope + "." + text(values, 1), names);
  }

  private static void each(WireReader message, int number, Consumer<WireReader> action) {
    for (WireReader in = new WireReader(message.array(), message.position(), message.remaining());
        in.next(); ) {
      if (in.number == number) {
        action.accept(in);
      }
    }
  }

  private static List<WireReader> parts(WireReader message, int number) {
    List<WireReader> parts = new ArrayList<>();
    each(message, number, in -> parts.add(in.inner()));
    return parts;
  }

  private static String text(WireReader message, int number) {
    String[] last = {""};
    each(message, number, in -> last[0] = in.string());
    return last[0];
  }

  private static int number(WireReader message, int number, int otherwise) {
    int[] last = {otherwise};
    each(message, number, in -> last[0] = (int) in.value);
    return last[0];
  }

  /** Names begin with a dot. */
  Definition message(String name) {
    return found(messages.get(name), name);
  }

  Map<Integer, String> namesOf(String enumName) {
    return found(enums.get(enumName), enumName);
  }

  private static <T> T found(@Nullable T definition, String name) {
    if (definition == null) {
      throw new MalformedDataException(
          "the file has no definition of " + name.replaceFirst("^\\.", ""));
    }
    return definition;
  }
}
