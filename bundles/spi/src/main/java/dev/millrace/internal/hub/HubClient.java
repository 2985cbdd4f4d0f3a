package dev.millrace.internal.hub;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.table.Table;
import dev.millrace.internal.journal.Backup;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Calls to a hub, which any thread may make. Each throws a {@link HubException} if it fails. */
@ProviderType
public interface HubClient extends Runs {
  /**
   * The reply to an upload.
   *
   * @param firstRefusal the reason why the first refused message was refused; null if all were
   *     accepted
   * @param confirmed false if the server reported no counts, which is the case with Rerun's own
   *     server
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
   * @param notes sentences that say what the download lacks, and why
   * @param damagedMessages how many messages in the journal could not be read
   */
  record Export(List<String> notes, long damagedMessages) {}

  /** Whether the hub is on this machine. */
  boolean isLocal();

  /**
   * Uploads a file's messages without decoding them. If the file cannot be read to its end, the
   * messages before the damage are still stored.
   */
  Receipt send(ByteSource file, DamagePolicy onDamage, Consumer<InputException> warnings)
      throws InterruptedException;

  Receipt send(MessageSource source, DamagePolicy onDamage) throws InterruptedException;

  /** Downloads the selected data from the hub's memory and disk. No cell comes twice. */
  Export export(Selection selection, Consumer<Message> output) throws InterruptedException;

  /** Sets properties, each given as {@code KEY=VALUE}, on the recordings of these full names. */
  void tag(List<String> recordings, List<String> properties) throws InterruptedException;

  /** Stores a table in the hub, and replaces any table of that name. */
  void keep(String name, Table table) throws InterruptedException;

  /** Starts a backup, which the caller closes. */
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

  /** Deletes some entities of recordings, as {@link HubAdmin#drop(List, List)} does. */
  Map<String, Integer> drop(List<String> recordings, List<String> contents, String token)
      throws InterruptedException;

  /** Deletes several recordings in one call, or none if a name is unknown. */
  void dropAll(List<String> recordings, String token) throws InterruptedException;

  /** A status as the JSON that the commands print. */
  String toJson(HubStatus status);

  @Override
  void close();
}
