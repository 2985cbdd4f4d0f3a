package dev.millrace.console;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Plugins;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The services of the hub that the console shows. */
record HubServices(
    Hub hub,
    HubAdmin admin,
    HubTables tables,
    Recordings recordings,
    Supplier<@Nullable Plugins> plugins) {
  /** The recording that has a full name. */
  StoreId find(String name) {
    return recordings.ids().stream()
        .filter(id -> !id.isBlueprint() && id.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> missing(name));
  }

  Reading open(String name, DamagePolicy onDamage) {
    return Optional.ofNullable(recordings.open(find(name), onDamage))
        .orElseThrow(() -> missing(name));
  }

  private static HubException missing(String name) {
    return new HubException(
        "No such recording: " + name + ". It may have been dropped, or have expired", true);
  }
}
