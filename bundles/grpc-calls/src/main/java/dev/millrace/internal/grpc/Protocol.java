package dev.millrace.internal.grpc;

import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Role;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A group of gRPC methods. The hub's server offers them for as long as this is registered as a
 * service.
 */
@ConsumerType
public interface Protocol {
  /**
   * One method.
   *
   * @param role the role that a client needs to begin a call
   * @param kind the allowance that its calls count against
   * @param call creates the call. It runs on a network thread, and so must not block.
   */
  record Route(
      MethodDescriptor<InputStream, InputStream> method,
      Role role,
      ClientLimits.Kind kind,
      Function<CallStart, Call> call) {}

  List<Route> routes();
}
