package dev.millrace.internal.log;

import org.osgi.annotation.versioning.ConsumerType;

/** A service that shows problems to whoever runs Millrace. Any thread may call it. */
@ConsumerType
public interface Log {
  /** One sentence, with what happened and what follows from it. It may hold a plug-in's text. */
  void warn(String message);
}
