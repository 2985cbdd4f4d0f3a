package dev.millrace.internal.log;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Shows problems to whoever runs Millrace. Components pass on the OSGi Log service as one, so that
 * the classes beneath them need no OSGi. Any thread may call it.
 */
@ConsumerType
public interface Log {
  /** One sentence, with what happened and what follows from it. It may hold a plug-in's text. */
  void warn(String message);
}
