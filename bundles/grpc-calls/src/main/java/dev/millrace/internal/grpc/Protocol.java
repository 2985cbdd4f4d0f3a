package dev.millrace.internal.grpc;

import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Role;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Some gRPC methods, which the hub's server offers for as long as this is registered as a service.
 */
@ConsumerType
public interface Protocol {
  /**
   * One method.
   *
   * @param role what a client needs to begin a call
   * @param kind the allowance that its calls count against
   * @param call makes a call, on a thread of the network, which must not wait
   */
  record Route(
      MethodDescriptor<InputStream, InputStream> method,
      Role role,
      ClientLimits.Kind kind,
      Function<CallStart, Call> call) {}

  List<Route> routes();
}
