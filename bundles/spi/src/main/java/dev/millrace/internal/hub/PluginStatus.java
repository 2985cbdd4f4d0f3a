package dev.millrace.internal.hub;

import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.subscribe.Subscriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The strategies and subscribers with their states.
 *
 * @param unstarted the subscribers that are available but have not been started
 * @param converters each converter's state by its name, such as "running" or "available"
 * @param importers each importer's state by its name
 * @param problems what is wrong with each faulty plug-in, by its file name
 */
public record PluginStatus(
    List<StrategyStatus> strategies,
    IngestSettings settings,
    List<SubscriberStatus> subscribers,
    List<String> unstarted,
    Map<String, String> converters,
    Map<String, String> importers,
    Map<String, String> problems) {
  public static PluginStatus of(Ingestor ingestor, Subscriptions subscriptions, Plugins host) {
    List<SubscriberStatus> subscribers = subscriptions.subscribers();
    List<String> unstarted = new ArrayList<>(host.named(Plugins.SUBSCRIBER));
    subscribers.forEach(running -> unstarted.remove(running.name()));
    return new PluginStatus(
        ingestor.strategies(),
        ingestor.settings(),
        subscribers,
        unstarted,
        host.converters(),
        host.importers(),
        host.problems());
  }
}
