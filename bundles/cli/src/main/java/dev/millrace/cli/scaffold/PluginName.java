package dev.millrace.cli.scaffold;

import java.util.Set;

/** A name that can serve as a directory, a Maven artifact, a bundle and a Java package. */
public record PluginName(String text) {
  private static final int MAX_LENGTH = 64;
  private static final Set<String> JAVA_KEYWORDS =
      Set.of(
          """
          abstract assert boolean break byte case catch char class const continue default do double
          else enum extends false final finally float for goto if implements import instanceof int
          interface long native new null package private protected public return short static
          strictfp super switch synchronized this throw throws transient true try void volatile while
          """
              .strip()
              .split("\\s+"));

  /**
   * Checks the name.
   *
   * @throws IllegalArgumentException with a message for the user, if the name is not usable
   */
  public PluginName {
    if (text.length() > MAX_LENGTH || !text.matches("[a-z][a-z0-9]*(-[a-z0-9]+)*")) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' cannot name a plug-in: use up to "
              + MAX_LENGTH
              + " lower-case letters, digits and single hyphens, beginning with a letter, such as row-count");
    }
  }

  /** The name without hyphens under {@code com.example}. A Java keyword gets an underscore. */
  String javaPackage() {
    String word = text.replace("-", "");
    return "com.example." + word + (JAVA_KEYWORDS.contains(word) ? "_" : "");
  }
}
