package dev.millrace.internal.grpc;

import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.concurrent.Executor;

/**
 * What the server hands to a new call.
 *
 * @param ownThreads has a thread for each call that needs to wait
 * @param sharedThreads the few threads that all writers share
 */
public record CallStart(
    ServerCall<InputStream, InputStream> call,
    Metadata headers,
    Access.Pass pass,
    Clients clients,
    Clients.Client client,
    Executor ownThreads,
    Executor sharedThreads,
    Encoders encoders) {}
