package dev.millrace.launcher;

import java.util.concurrent.FutureTask;
import java.util.function.ToIntFunction;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** Runs several commands in one process, so that the JVM can archive all their classes. */
final class Rehearsal {
  private static final String SERVER = "dev.millrace.internal.hub.HubServer";
  private static final long POLL_MILLIS = 20;

  private Rehearsal() {}

  /**
   * A semicolon stands between commands. After {@code serve}, which is left running, HUB stands for
   * its URL.
   */
  static int run(ToIntFunction<String[]> main, String[] words, BundleContext context) {
    int worst = 0;
    String url = "";
    for (String command : String.join("\n", words).split("\n;\n", 0)) {
      String[] arguments = command.replace("HUB", url).split("\n", 0);
      if (arguments[0].equals("serve")) {
        Thread hub =
            new Thread(new FutureTask<>(() -> main.applyAsInt(arguments)), "millrace-rehearsal");
        hub.setDaemon(true);
        hub.start();
        url = awaitUrl(hub, context);
        if (url.isEmpty()) {
          return 1;
        }
      } else {
        worst = Math.max(worst, main.applyAsInt(arguments));
      }
    }
    return worst;
  }

  /** Empty if the hub does not start. */
  private static String awaitUrl(Thread hub, BundleContext context) {
    try {
      for (; hub.isAlive(); Thread.sleep(POLL_MILLIS)) {
        ServiceReference<?>[] servers = context.getAllServiceReferences(SERVER, null);
        if (servers != null) {
          return (String)
              servers[0]
                  .getBundle()
                  .loadClass(SERVER)
                  .getMethod("url")
                  .invoke(context.getService(servers[0]));
        }
      }
      return "";
    } catch (InterruptedException | InvalidSyntaxException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
