package dev.millrace.internal.hub;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.Table;
import dev.millrace.internal.journal.Backup;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Calls to a hub, which any thread may make. Each throws a {@link HubException} if it fails. */
@ProviderType
public interface HubClient extends Runs {
  /**
   * The reply to an upload.
   *
   * @param firstRefusal why the first refused message was; null if none was
   * @param confirmed false if the server gave no counts, as Rerun's own does not
   */
  record Receipt(
      long sent,
      long accepted,
      long refused,
      boolean durable,
      boolean confirmed,
      @Nullable String firstRefusal) {}

  /**
   * How a download ended.
   *
   * @param notes what it lacks, and why
   * @param damagedMessages those of the journal that could not be read
   */
  record Export(List<String> notes, long damagedMessages) {}

  /** Whether the hub is on this machine. */
  boolean isLocal();

  /**
   * Uploads a file's messages as they are. If it cannot be read to its end, those before are
   * stored.
   */
  Receipt send(ByteSource file, DamagePolicy onDamage, Consumer<InputException> warnings)
      throws InterruptedException;

  Receipt send(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /** Downloads what the hub has, on disk too, with each cell once. */
  Export export(Selection selection, Consumer<Message> output) throws InterruptedException;

  /** Sets properties, each given as {@code KEY=VALUE}, on the recordings of these full names. */
  void tag(List<String> recordings, List<String> properties) throws InterruptedException;

  /** Keeps a table, in place of any of that name. */
  void keep(String name, Table table) throws InterruptedException;

  /** The caller closes it. */
  Backup backup() throws InterruptedException;

  void dropTable(String name, String token) throws InterruptedException;

  HubStatus status() throws InterruptedException;

  default List<StoreStatus> stores() throws InterruptedException {
    return stores(RecordingChoice.ALL);
  }

  PluginStatus plugins() throws InterruptedException;

  void setStrategy(String name, String token) throws InterruptedException;

  /** Starts, resumes or pauses a subscriber. */
  void setSubscriber(String name, boolean running, String token) throws InterruptedException;

  /** Deletes a recording, from the disk too, and returns its full name. */
  String drop(String recording, String token) throws InterruptedException;

  /** Deletes the entities of a recording that some rules match, and returns their paths. */
  List<String> drop(String recording, List<String> contents, String token)
      throws InterruptedException;

  /** A status as the JSON that the commands print. */
  String toJson(HubStatus status);

  @Override
  void close();
}
