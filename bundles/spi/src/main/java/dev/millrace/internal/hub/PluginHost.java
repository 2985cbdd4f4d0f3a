package dev.millrace.internal.hub;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** What a hub needs to know of the plug-ins that are not running. */
@ConsumerType
public interface PluginHost {
  /** The subscribers that can be started by name. */
  List<String> subscribers();

  void startSubscriber(String name);

  /** By name, whether each converter is "running" or "available". */
  Map<String, String> converters();

  /** By file name, what is wrong with a plug-in. */
  Map<String, String> problems();
}
