package dev.millrace.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.xml.parsers.SAXParserFactory;
import org.osgi.framework.Bundle;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Speeds up the start, which is mostly class loading on one thread, by having a second core load
 * the classes that will be needed next. A failure here is ignored, since it happens again on the
 * main thread, which reports it.
 */
final class WarmUp {
  /** Names a public class of the bundle that is a {@code Consumer} of the arguments. */
  private static final String HEADER = "Millrace-Warm-Up";

  private WarmUp() {}

  /**
   * Loads the XML parser for Declarative Services, and what the bundles on the class path name,
   * before there is a framework.
   */
  @SuppressWarnings("unchecked")
  static void start(Collection<Map<String, String>> bundles, String[] arguments) {
    inBackground(
        () -> {
          List<Map<String, String>> lastFirst = new ArrayList<>(bundles);
          Collections.reverse(lastFirst);
          SAXParserFactory.newInstance()
              .newSAXParser()
              .parse(new ByteArrayInputStream("<a b='c'/>".getBytes(UTF_8)), new DefaultHandler());
          for (Map<String, String> headers : lastFirst) {
            if (headers.containsKey(HEADER)) {
              ((Consumer<String[]>)
                      Class.forName(headers.get(HEADER))
                          .asSubclass(Consumer.class)
                          .getConstructor()
                          .newInstance())
                  .accept(arguments);
            }
          }
          return bundles;
        });
  }

  /** Runs the warm-up classes that the bundles name. The bundles must be resolved. */
  @SuppressWarnings("unchecked")
  static void bundles(List<Bundle> bundles, String[] arguments) {
    inBackground(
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

  private static void inBackground(Callable<?> work) {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work), "millrace-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }
}
