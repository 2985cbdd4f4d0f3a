package dev.millrace.chunk.text;

import java.util.HexFormat;

/** Makes text from users and files safe to print, so that it cannot send commands to a terminal. */
public final class Printable {
  private Printable() {}

  /** Escapes control characters, line breaks and the marks that reorder text. */
  public static String of(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t') {
        safe.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
      } else if (Character.isISOControl(c)
          || (c >= 0x2028 && c <= 0x202E)
          || (c >= 0x2066 && c <= 0x2069)) {
        safe.append('\\').append('u').append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }
}
