package dev.millrace.chunk;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The escaping of entity paths. */
final class PathText {
  private PathText() {}

  /** Whether the text is canonical and needs no escapes, as nearly every path is. */
  static boolean isPlain(String text) {
    char previous = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '/' ? previous == '/' : i == 0 || !isPlain(c)) {
        return false;
      }
      previous = c;
    }
    return previous != 0 && previous != '/';
  }

  private static boolean isPlain(int c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || (c >= '0' && c <= '9')
        || c == '_'
        || c == '-'
        || c == '.';
  }

  static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int at = 0;
    while (at <= text.length()) {
      char c = at < text.length() ? text.charAt(at) : '/';
      at++;
      if (c == '\\' && at < text.length()) {
        at = unescape(text, at, part);
      } else if (c != '/') {
        part.append(c);
      } else if (part.length() > 0) {
        parts.add(part.toString());
        part.setLength(0);
      }
    }
    return parts;
  }

  /** Reads what follows a backslash, and returns where it ends. */
  private static int unescape(String text, int at, StringBuilder part) {
    char c = text.charAt(at);
    if (c == 'u' && isCodeAt(text, at + 1)) {
      part.append((char) HexFormat.fromHexDigits(text, at + 2, at + 6));
      return at + 7;
    }
    switch (c) {
      case 'n' -> part.append('\n');
      case 'r' -> part.append('\r');
      case 't' -> part.append('\t');
      case 'u' -> part.append('\\').append('u');
      default -> part.append(c);
    }
    return at + 1;
  }

  /** Rerun reads a code in braces only if it has exactly four digits. */
  private static boolean isCodeAt(String text, int at) {
    return at + 6 <= text.length()
        && text.charAt(at) == '{'
        && text.charAt(at + 5) == '}'
        && text.substring(at + 1, at + 5).chars().allMatch(HexFormat::isHexDigit)
        && !Character.isSurrogate((char) HexFormat.fromHexDigits(text, at + 1, at + 5));
  }

  static String join(List<String> parts) {
    StringBuilder text = new StringBuilder();
    for (String part : parts) {
      if (part.isEmpty()) {
        throw new IllegalArgumentException("an entity path has an empty part: " + parts);
      }
      text.append('/');
      for (int i = 0; i < part.length(); i++) {
        escape(part.charAt(i), text);
      }
    }
    return text.toString();
  }

  /** Characters above U+FFFF stay as they are, since Rerun could not read their codes back. */
  private static void escape(char c, StringBuilder text) {
    if (isPlain(c) || (c > 127 && (isLetterOrNumber(c) || Character.isSurrogate(c)))) {
      text.append(c);
    } else if (c >= ' ' && c < 127) {
      text.append('\\').append(c);
    } else if (c == '\n' || c == '\r' || c == '\t') {
      text.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    } else {
      text.append('\\')
          .append("u{")
          .append(HexFormat.of().withUpperCase().toHexDigits(c))
          .append('}');
    }
  }

  private static boolean isLetterOrNumber(char c) {
    return Character.isAlphabetic(c)
        || Character.isDigit(c)
        || Character.getType(c) == Character.OTHER_NUMBER;
  }
}
