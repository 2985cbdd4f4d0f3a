package dev.millrace.bag.decode;

import static java.util.Objects.requireNonNull;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The definitions that one ROS type needs, in the language of .msg files. */
final class RosDefinitions {
  /** The count of a field that is one value. */
  static final long SINGLE = -2;

  /** The count of an array whose length is in each message. */
  static final long COUNTED = -1;

  /** A field. Its type is a primitive, or a full name such as {@code std_msgs/msg/Header}. */
  record Member(String name, String type, long count) {}

  private static final Pattern FIELD =
      Pattern.compile("([\\w/]+)(?:<=\\d+)?(?:\\s*+(\\[(<=)?(\\d{0,9})]))?\\s++(\\w++)\\s*+(=)?.*");
  private static final Pattern SECTION =
      Pattern.compile("(?m)^={3,}\\s*\\R(?:MSG|SRV|IDL): *(\\S+)");
  private static final Set<String> PRIMITIVES =
      Set.of(
          "bool byte char int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 string wstring"
              .split(" "));

  final boolean ros1;
  private final MessageFolders folders;
  private final Map<String, List<Member>> types = new HashMap<>();

  RosDefinitions(boolean ros1, MessageFolders folders) {
    this.ros1 = ros1;
    this.folders = folders;
    if (ros1) {
      add("time", "uint32 sec\nuint32 nanosec");
      add("duration", "int32 sec\nint32 nanosec");
    }
  }

  static String fullName(String name) {
    return name.indexOf('/') == name.lastIndexOf('/') ? name.replace("/", "/msg/") : name;
  }

  /** Reads a type's definition, which is followed by those of the types that it uses. */
  void addAll(String first, String text) {
    String name = first;
    int start = 0;
    for (Matcher section = SECTION.matcher(text); section.find(); start = section.end()) {
      add(fullName(name), text.substring(start, section.start()));
      name = section.group(1);
    }
    add(fullName(name), text.substring(start));
  }

  /** A bag describes the events of a service by the service's own definition. */
  private void add(String name, String text) {
    String[] halves = text.split("(?m)^---\\s*$", -1);
    if (halves.length == 2 && name.endsWith("_Event")) {
      String service = name.substring(0, name.length() - "Event".length());
      add(service + "Request", halves[0]);
      add(service + "Response", halves[1]);
      add(
          name,
          "service_msgs/ServiceEventInfo info\n"
              + service
              + "Request[] request\n"
              + service
              + "Response[] response");
      return;
    }
    List<Member> members = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      int comment = line.indexOf('#');
      String code = (comment < 0 ? line : line.substring(0, comment)).strip();
      Matcher field = FIELD.matcher(code);
      if (!code.isEmpty() && !field.matches()) {
        throw new MalformedDataException(
            "the definition of " + name + " has the line '" + code + "', which is no field");
      } else if (!code.isEmpty() && field.group(6) == null) {
        long count =
            field.group(2) == null
                ? SINGLE
                : field.group(3) != null || field.group(4).isEmpty()
                    ? COUNTED
                    : Long.parseLong(field.group(4));
        members.add(new Member(field.group(5), resolve(field.group(1), name), count));
      }
    }
    put(name, members);
  }

  private String resolve(String type, String user) {
    if (PRIMITIVES.contains(type) || (ros1 && (type.equals("time") || type.equals("duration")))) {
      return type;
    }
    return fullName(
        type.contains("/")
            ? type
            : ros1 && type.equals("Header")
                ? "std_msgs/Header"
                : user.substring(0, user.indexOf('/') + 1) + type);
  }

  void put(String name, List<Member> members) {
    ByteReader.require(
        members.stream().map(Member::name).distinct().count() == members.size(),
        "two fields of " + name + " have one name");
    types.putIfAbsent(name, members);
  }

  List<Member> membersOf(String type) {
    if (!types.containsKey(type)) {
      String text = ros1 ? null : folders.definitionOf(type);
      if (text == null) {
        throw new MalformedDataException(
            "the bag has no definition of "
                + type
                + (ros1 ? "" : "; ‹msg-path› names a folder with its .msg file"));
      }
      add(type, text);
    }
    return requireNonNull(types.get(type));
  }
}
