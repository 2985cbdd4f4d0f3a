package dev.millrace.internal.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.api.table.Table;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A hub's calls, for a front end in the same process. Any thread may make them. They wait while the
 * hub loads, check no token, and throw a {@link dev.millrace.chunk.error.MillraceException} if they
 * fail.
 */
@ProviderType
public interface LocalAccess {
  /** Someone elsewhere, for whom a call is made. */
  @ConsumerType
  interface Caller {
    InetSocketAddress address();

    /** Asked every so often while the call lasts, even during a write. */
    boolean isConnected();
  }

  /** Takes the answers of a gRPC method, on another thread. */
  @FunctionalInterface
  @ConsumerType
  interface Answers {
    /** The stream has one message of this length. */
    void write(int length, InputStream message) throws IOException;
  }

  /** A gRPC status. */
  record Ending(int code, String message) {}

  /** The secret that a front end must ask for before it changes anything. */
  String adminToken();

  Recordings recordings();

  /** Describes a recording that is open. */
  StoreStatus status(Reading recording) throws InterruptedException;

  PluginStatus plugins() throws InterruptedException;

  void setStrategy(String name) throws InterruptedException;

  /** Starts, resumes or pauses a subscriber. */
  void setSubscriber(String name, boolean running) throws InterruptedException;

  /** A kept table, a subscriber's, or "catalog". */
  Table table(String name, Map<String, String> options) throws InterruptedException;

  Subscriptions subscriptions() throws InterruptedException;

  /**
   * Gives what the hub has, on disk too, with each cell once. The output is called on another
   * thread.
   *
   * @throws dev.millrace.api.store.InputException if the journal is damaged, after giving all the
   *     rest
   */
  void export(Selection selection, Caller caller, Consumer<Message> output)
      throws InterruptedException;

  /**
   * Serves Rerun's {@code ReadMessages} or {@code ReadTables}, until the caller is gone or the hub
   * stops.
   *
   * @param method its full name, with the service's
   */
  Ending serveViewer(String method, Caller caller, Answers answers) throws InterruptedException;
}
