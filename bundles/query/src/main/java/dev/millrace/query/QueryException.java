package dev.millrace.query;

import dev.millrace.chunk.error.MillraceException;
import java.util.List;

/**
 * A query is invalid. If the query names something that does not exist, the message lists the names
 * that do.
 */
public class QueryException extends MillraceException {
  private static final int MAX_LISTED = 40;

  /**
   * Reports an unknown name, and lists the known ones.
   *
   * @param what the kind of name, such as "timeline"
   */
  public QueryException(String what, String name, List<String> known) {
    super("unknown " + what + " '" + name + "'; " + describe(what, known));
  }

  /** Reports any other problem with a query. */
  public QueryException(String problem) {
    super(problem);
  }

  /**
   * Lists names for a message, such as "the timelines are: frame, log_time". A long list is cut
   * short.
   */
  public static String describe(String what, List<String> known) {
    String plural = what.endsWith("y") ? what.substring(0, what.length() - 1) + "ies" : what + "s";
    if (known.isEmpty()) {
      return "there are no " + plural;
    }
    String listed = String.join(", ", known.subList(0, Math.min(known.size(), MAX_LISTED)));
    return "the "
        + plural
        + " are: "
        + listed
        + (known.size() > MAX_LISTED ? ", and " + (known.size() - MAX_LISTED) + " more" : "");
  }
}
