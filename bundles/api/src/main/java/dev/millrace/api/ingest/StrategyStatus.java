package dev.millrace.api.ingest;

import org.jspecify.annotations.Nullable;

/**
 * The status of an installed {@link IngestStrategy}.
 *
 * @param active whether this strategy is the one that gets the work
 * @param failure why the pipeline stopped using the strategy, or null if it has not failed
 */
public record StrategyStatus(
    String name, boolean usesWorkers, boolean active, @Nullable String failure) {}
