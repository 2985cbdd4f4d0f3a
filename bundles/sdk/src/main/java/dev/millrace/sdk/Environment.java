package dev.millrace.sdk;

import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Rerun's environment variables. An invalid value is reported, and the default is used. */
record Environment(Map<String, String> variables, Consumer<String> problems) {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?");

  private <T> T read(String name, T otherwise, String form, Function<String, @Nullable T> parser) {
    String text = variables.getOrDefault(name, "").strip().toLowerCase(Locale.ROOT);
    T value = text.isEmpty() ? otherwise : parser.apply(text);
    if (value == null) {
      problems.accept(
          name
              + " is '"
              + variables.get(name)
              + "', which is not "
              + form
              + "; the default is used");
    }
    return value != null ? value : otherwise;
  }

  long nanos(String name, long otherwise) {
    return read(
        name,
        otherwise,
        "a number of seconds",
        text ->
            text.matches("inf(inity)?")
                ? Long.valueOf(Long.MAX_VALUE)
                : text.matches("(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?")
                    ? Long.valueOf(Math.round(Double.parseDouble(text) * 1e9))
                    : null);
  }

  long size(String name, long otherwise) {
    return read(
        name,
        otherwise,
        "a number such as 4096 or 2MiB",
        text -> {
          Matcher parts = SIZE.matcher(text);
          return !parts.matches()
              ? null
              : Long.valueOf(
                  Math.round(
                      Double.parseDouble(parts.group(1))
                          * (parts.group(2) == null
                              ? 1
                              : Math.pow(
                                  parts.group(3).isEmpty() ? 1000 : 1024,
                                  "kmgt".indexOf(parts.group(2)) + 1))));
        });
  }

  boolean flag(String name, boolean otherwise) {
    return read(
        name,
        otherwise,
        "0 or 1",
        text ->
            text.matches("1|true|on|yes")
                ? Boolean.TRUE
                : text.matches("0|false|off|no") ? Boolean.FALSE : null);
  }
}
