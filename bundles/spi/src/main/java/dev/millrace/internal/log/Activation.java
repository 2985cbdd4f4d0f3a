package dev.millrace.internal.log;

import dev.millrace.chunk.error.MillraceException;
import java.util.concurrent.Callable;
import org.osgi.service.log.Logger;

/**
 * Logs why a component failed to start. OSGi's Declarative Services does not tell the user, who may
 * only have to correct a setting.
 */
public final class Activation {
  private Activation() {}

  /**
   * Runs a component's start-up work. A failure that the user can fix is logged as an error, and
   * then thrown again.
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
