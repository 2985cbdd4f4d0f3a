package dev.millrace.internal.text;

import java.util.Set;
import java.util.regex.Pattern;

/**
 * Spells the names of settings in messages. A message names a setting in angle quotes, as in
 * ‹memory-limit›, because the bundle that writes it cannot know whether its user sets flags, keys
 * or Java options. Each front end then spells the name in its own way.
 */
public final class SettingNames {
  /** Only these are respelled, so that quotes in a user's own text stay as they are. */
  public static final Set<String> ALL =
      Set.of(
          "all-rows",
          "around",
          "window",
          "since",
          "until",
          "entity",
          "explode",
          "logged-at",
          "long",
          "max-age",
          "at",
          "console-host",
          "console-port",
          "contents",
          "cors-allow-origin",
          "data-dir",
          "dates",
          "decimal",
          "read-as",
          "scalars",
          "time-offset",
          "timezone",
          "entity-column",
          "fill-latest-at",
          "format",
          "from",
          "header-line",
          "index",
          "map",
          "memory-limit",
          "no-console",
          "not-null",
          "port",
          "recording",
          "select",
          "skip-null-times",
          "static",
          "strategies",
          "subscribers",
          "tls-ca",
          "topics",
          "msg-path",
          "to");

  private SettingNames() {}

  /**
   * Puts a prefix, such as "--", before each setting that a message names, in place of the quotes.
   */
  public static String spelled(String message, String prefix) {
    if (message.indexOf('‹') < 0) {
      return message;
    }
    return Pattern.compile("‹([a-z-]+)›")
        .matcher(message)
        .replaceAll(name -> ALL.contains(name.group(1)) ? prefix + name.group(1) : name.group());
  }
}
