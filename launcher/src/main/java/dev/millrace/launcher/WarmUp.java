package dev.millrace.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.xml.parsers.SAXParserFactory;
import org.osgi.framework.Bundle;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Starting is mostly loading classes, on one thread. This has a second core load the ones that will
 * be needed next. Nothing depends on it: whatever fails here fails again where it can be reported.
 */
final class WarmUp {
  /** Names a public class of the bundle that is a {@code Consumer} of the arguments. */
  private static final String HEADER = "Millrace-Warm-Up";

  private WarmUp() {}

  /** What Declarative Services and the bundles will ask of the JDK. */
  static void platform() {
    start(
        () -> {
          SAXParserFactory.newInstance()
              .newSAXParser()
              .parse(new ByteArrayInputStream("<a b='c'/>".getBytes(UTF_8)), new DefaultHandler());
          return List.of(ZoneId.systemDefault(), new java.security.SecureRandom().nextLong());
        });
  }

  /** The bundles must be resolved. */
  @SuppressWarnings("unchecked")
  static void bundles(List<Bundle> bundles, String[] arguments) {
    start(
        () -> {
          for (int i = bundles.size() - 1; i >= 0; i--) {
            String name = bundles.get(i).getHeaders("").get(HEADER);
            if (name != null) {
              ((Consumer<String[]>) bundles.get(i).loadClass(name).getConstructor().newInstance())
                  .accept(arguments);
            }
          }
          return bundles;
        });
  }

  private static void start(Callable<?> work) {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work), "millrace-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }
}
