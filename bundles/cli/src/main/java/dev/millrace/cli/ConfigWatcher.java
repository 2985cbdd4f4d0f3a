package dev.millrace.cli;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Plugins;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.ParameterException;

/** Applies the changes of a running hub's configuration file. */
final class ConfigWatcher {
  private static final Set<String> LIVE_KEYS = Set.of("retain", "trust", "tls-cert", "tls-key");
  private static final long POLL_MILLIS = 500;

  private final ConfigFile first;
  private final ServeCommand running;
  private final Plugins bundles;
  private final Terminal terminal;
  private ConfigFile applied;

  ConfigWatcher(ConfigFile first, ServeCommand running, Plugins bundles, Terminal terminal) {
    this.first = first;
    this.applied = first;
    this.running = running;
    this.bundles = bundles;
    this.terminal = terminal;
  }

  /**
   * Polls the file until the thread is interrupted. A change is applied only once two polls have
   * read the same text, so that a half-saved file is never used.
   */
  void run() throws InterruptedException {
    String seen = first.text;
    String tried = first.text;
    while (true) {
      Thread.sleep(POLL_MILLIS);
      String now = textOrFailure();
      if (now.equals(seen) && !now.equals(tried)) {
        tried = now;
        try {
          apply(first.readAgain());
        } catch (MillraceException e) {
          terminal.warn(e.getMessage() + "; the hub keeps its current settings");
        }
      }
      seen = now;
    }
  }

  private String textOrFailure() {
    try {
      return ConfigFile.read(first.path);
    } catch (MillraceException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private void apply(ConfigFile next) {
    Set<String> changed = next.differences(applied);
    Set<String> later = next.differences(first);
    later.removeAll(LIVE_KEYS);
    changed.retainAll(LIVE_KEYS);
    ServeCommand wanted = next.command();
    if ((wanted.network.certificate == null) != (running.network.certificate == null)) {
      throw new HubException(first.path + ": turning TLS on or off needs a restart", true);
    }
    try {
      wanted.network.bind = running.network.bind;
      wanted.storage.noJournal = running.storage.noJournal;
      Map<String, Object> retention = wanted.storage.retention(wanted.loader::misuse);
      bundles.configure(
          Access.CONFIGURATION,
          wanted.network.access(running.storage.directory, wanted.loader::misuse));
      bundles.configure(Hub.RETENTION, retention);
    } catch (ParameterException e) {
      throw next.explain(String.valueOf(e.getMessage()));
    }
    applied = next;
    if (!changed.isEmpty()) {
      terminal.tell(first.path + ": the hub now uses the new " + String.join(" and ", changed));
    }
    if (!later.isEmpty()) {
      terminal.warn(
          first.path
              + ": the change of "
              + String.join(" and ", later)
              + " takes effect at the next start");
    }
  }
}
