package dev.millrace.cli;

import dev.millrace.internal.hub.HubException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** Takes over SIGTERM and Ctrl-C, which a shutdown hook could not turn into an exit code of 0. */
final class Signals {
  private Signals() {}

  /**
   * Runs the action on SIGTERM or Ctrl-C. This uses reflection, because the compiler warns of each
   * direct use of {@code sun.misc.Signal}, which has no replacement.
   */
  static void onStop(Runnable action) {
    try {
      Class<?> signal =
          Class.forName("sun.misc.Signal", true, ClassLoader.getPlatformClassLoader());
      Class<?> handlerType =
          Class.forName("sun.misc.SignalHandler", true, ClassLoader.getPlatformClassLoader());
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType,
              MethodHandles.dropArguments(
                  MethodHandles.publicLookup()
                      .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                      .bindTo(action),
                  0,
                  signal));
      for (String name : List.of("TERM", "INT")) {
        signal
            .getMethod("handle", signal, handlerType)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
      }
    } catch (ReflectiveOperationException e) {
      throw new HubException(
          "the hub cannot handle Ctrl-C and SIGTERM on this Java; it needs the module jdk.unsupported, and must run without -Xrs",
          false);
    }
  }
}
