package dev.millrace.api.ingest;

import org.jspecify.annotations.Nullable;

/**
 * How an installed strategy stands.
 *
 * @param active whether it is the one that gets the work
 * @param failure why it was cut off; null unless it was
 */
public record StrategyStatus(
    String name, boolean usesWorkers, boolean active, @Nullable String failure) {}
