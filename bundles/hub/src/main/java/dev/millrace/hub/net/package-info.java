/** gRPC: the methods, the connections and TLS. */
@NullMarked
package dev.millrace.hub.net;

import org.jspecify.annotations.NullMarked;
