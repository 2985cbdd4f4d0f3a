package dev.millrace.console;

import dev.millrace.internal.hub.HubException;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** A request's query string. One that is missing or wrong is a {@link HubException}. */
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
}
