package dev.millrace.internal.journal;

import org.jspecify.annotations.Nullable;

/**
 * How a journal stands.
 *
 * @param bytes of all its segments
 * @param waitingFor why sources wait for the disk; null unless they do
 */
public record JournalStats(
    String directory,
    long bytes,
    long limitBytes,
    String whenFull,
    int segments,
    long queuedBytes,
    long syncs,
    long compactions,
    long deletedSegments,
    @Nullable String waitingFor) {}
