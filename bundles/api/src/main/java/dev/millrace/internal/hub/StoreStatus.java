package dev.millrace.internal.hub;

import java.util.Map;

/**
 * A recording or blueprint that a hub has, in memory, on disk or both.
 *
 * @param timelines the type of each that is in memory, by name
 * @param horizon per timeline, the greatest time that was collected from memory, as text
 * @param lostEntities how many entities left memory whole
 */
public record StoreStatus(
    String kind,
    String applicationId,
    String recordingId,
    long entities,
    long memoryRows,
    long memoryBytes,
    long diskRows,
    Map<String, String> timelines,
    Map<String, String> horizon,
    long lostEntities) {}
