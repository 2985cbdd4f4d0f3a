package dev.millrace.console;

import dev.millrace.internal.hub.HubException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a request's parameters. A missing or invalid parameter throws a {@link HubException}. */
record QueryString(HttpServletRequest request) {
  /** Null if it is absent or empty. */
  @Nullable String optional(String name) {
    String value = request.getParameter(name);
    return value == null || value.isEmpty() ? null : value;
  }

  String text(String name) {
    String value = request.getParameter(name);
    if (value == null) {
      throw new HubException("the parameter '" + name + "' is missing", true);
    }
    return value;
  }

  long count(String name, long otherwise) {
    String value = optional(name);
    if (value != null && !value.matches("[0-9]{1,12}")) {
      throw new HubException("the parameter '" + name + "' must be a whole number", true);
    }
    return value == null ? otherwise : Long.parseLong(value);
  }

  String optional(String name, String otherwise) {
    return Objects.requireNonNullElse(optional(name), otherwise);
  }

  List<String> all(String name) {
    return List.of(Objects.requireNonNullElse(request.getParameterValues(name), new String[0]));
  }

  /**
   * The first row of the requested page. Pages count from 0, and any page past the end gives the
   * last page.
   */
  long firstRow(long rows, int pageRows) {
    return Math.min(count("page", 0), Math.max(0, rows - 1) / pageRows) * pageRows;
  }
}
