package dev.millrace.internal.log;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Shows problems to whoever runs Millrace. Components wrap the OSGi Log service in this interface,
 * so that their helper classes do not depend on OSGi. Any thread may call it.
 */
@ConsumerType
public interface Log {
  /**
   * Logs one sentence that says what happened and what follows from it. It may contain text from a
   * plug-in.
   */
  void warn(String message);
}
