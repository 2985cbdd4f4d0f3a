package dev.millrace.bag.decode;

import dev.millrace.bag.bytes.ByteReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the part of OMG IDL that ROS 2 writes: modules, structs, typedefs and constants. */
final class IdlParser {
  /** An unclosed text or comment is a token too, or each later opening would be scanned again. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?m)\"(?:[^\"\\\\]++|\\\\.)*+\"?|//.*|/\\*(?s:.*?)(?:\\*/|\\z)|^\\h*+(?:#|={3}|IDL:).*|[\\w:]++|\\S");

  private static final Map<String, String> PRIMITIVES =
      Map.of(
          "boolean", "bool", "octet", "byte", "float", "float32", "double", "float64", "short",
          "int16", "long", "int32", "wchar", "uint16");

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Deque<String> modules = new ArrayDeque<>();
  private final Map<String, RosDefinitions.Member> aliases = new HashMap<>();
  private final RosDefinitions definitions;

  IdlParser(String text, RosDefinitions definitions) {
    this.definitions = definitions;
    TOKEN
        .matcher(text)
        .results()
        .map(token -> token.group().strip())
        .filter(token -> Stream.of("//", "/*", "#", "===", "IDL:").noneMatch(token::startsWith))
        .forEach(tokens::add);
  }

  void parse() {
    while (!tokens.isEmpty()) {
      skipAnnotations();
      String word = next();
      switch (word) {
        case "module" -> {
          modules.addLast(next());
          expect("{");
        }
        case "}" -> modules.pollLast();
        case "struct" -> struct();
        case "typedef" -> {
          RosDefinitions.Member alias = member();
          aliases.put(alias.name(), alias);
        }
        case "const" -> skipTo(";");
        default ->
            ByteReader.require(
                word.equals(";"), "their IDL has '" + word + "', which ROS 2 does not use");
      }
    }
  }

  private void struct() {
    String name = scoped(next());
    expect("{");
    List<RosDefinitions.Member> members = new ArrayList<>();
    while (!takes("}")) {
      skipAnnotations();
      members.add(member());
    }
    members.removeIf(member -> member.name().equals("structure_needs_at_least_one_member"));
    definitions.put(name, members);
  }

  private String scoped(String name) {
    return name.contains("::")
        ? name.replaceFirst("^::", "").replace("::", "/")
        : String.join("/", modules) + "/" + name;
  }

  private RosDefinitions.Member member() {
    boolean sequence = takes("sequence");
    if (sequence) {
      expect("<");
    }
    String word = next();
    RosDefinitions.Member alias = aliases.get(word);
    String type = alias != null ? alias.type() : type(word);
    List<Long> counts =
        new ArrayList<>(
            alias == null || alias.count() == RosDefinitions.SINGLE
                ? List.of()
                : List.of(alias.count()));
    if (sequence) {
      skipTo(">");
      counts.add(RosDefinitions.COUNTED);
    }
    String name = next();
    while (takes("[")) {
      String count = next();
      ByteReader.require(
          count.matches("\\d{1,9}"), "their IDL gives an array the length '" + count + "'");
      counts.add(Long.parseLong(count));
      expect("]");
    }
    expect(";");
    ByteReader.require(
        counts.size() < 2, "their IDL has an array of arrays, which ROS 2 does not use");
    return new RosDefinitions.Member(
        name, type, counts.isEmpty() ? RosDefinitions.SINGLE : counts.get(0));
  }

  private String type(String first) {
    boolean unsigned = first.equals("unsigned");
    String word = unsigned ? next() : first;
    if (word.endsWith("string") && takes("<")) {
      skipTo(">");
    }
    String type =
        word.equals("long") && takes("long") ? "int64" : PRIMITIVES.getOrDefault(word, word);
    return unsigned
        ? "u" + type
        : PRIMITIVES.containsKey(word) || type.matches("u?int\\d+|char|w?string")
            ? type
            : scoped(type);
  }

  private void skipAnnotations() {
    while (takes("@")) {
      next();
      if (takes("(")) {
        skipTo(")");
      }
    }
  }

  private String next() {
    ByteReader.require(!tokens.isEmpty(), "their IDL is cut off");
    return tokens.remove();
  }

  private boolean takes(String token) {
    return token.equals(tokens.peek()) && tokens.poll() != null;
  }

  private void expect(String token) {
    ByteReader.require(
        takes(token), "their IDL lacks a '" + token + "' before '" + tokens.peek() + "'");
  }

  private void skipTo(String token) {
    while (!takes(token)) {
      next();
    }
  }
}
