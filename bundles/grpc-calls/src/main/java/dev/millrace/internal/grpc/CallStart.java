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
 * @param ownThreads gives a thread to each call that needs to block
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
