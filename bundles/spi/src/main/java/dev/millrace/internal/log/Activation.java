package dev.millrace.internal.log;

import dev.millrace.chunk.error.MillraceException;
import java.util.concurrent.Callable;
import org.osgi.service.log.Logger;

/**
 * Declarative Services tells nobody why a component did not start, so one that users configure says
 * it in the log.
 */
public final class Activation {
  private Activation() {}

  /**
   * Does a component's first work. If that fails for a reason that users can mend, it is logged as
   * an error.
   */
  public static <T> T logged(Logger log, Callable<T> work) throws Exception {
    try {
      return work.call();
    } catch (MillraceException e) {
      log.error("{}", e.getMessage());
      throw e;
    }
  }
}
