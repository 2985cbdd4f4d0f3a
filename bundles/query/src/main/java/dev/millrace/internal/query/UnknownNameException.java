package dev.millrace.internal.query;

import dev.millrace.query.QueryException;

/**
 * A query names a recording or an entity that is not there. Protocols have a status of their own
 * for that.
 */
public final class UnknownNameException extends QueryException {
  /** How the message about an entity begins. */
  public static final String ENTITY = "unknown entity '";

  UnknownNameException(String problem) {
    super(problem);
  }
}
