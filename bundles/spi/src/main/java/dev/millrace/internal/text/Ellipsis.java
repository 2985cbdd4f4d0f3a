package dev.millrace.internal.text;

/** Shortens text for a log line or a page. */
public final class Ellipsis {
  private Ellipsis() {}

  /**
   * Returns the text unchanged if it has at most {@code maxChars} chars. Longer text is cut to that
   * length, including a closing "…". The cut never splits a surrogate pair.
   */
  public static String cut(String text, int maxChars) {
    return text.length() <= maxChars
        ? text
        : text.substring(0, text.offsetByCodePoints(maxChars, -1)) + "…";
  }
}
