package dev.millrace.internal.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.StoreId;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.UUID;

/**
 * The ids of the entries in Rerun's catalog. An id is a hash of the entry's name, so links still
 * work after a restart.
 */
public final class EntryIds {
  private EntryIds() {}

  public static UUID of(String kind, String name) {
    return UUID.nameUUIDFromBytes((kind + ":" + name).getBytes(UTF_8));
  }

  public static UUID ofDataset(String applicationId) {
    return of("dataset", applicationId);
  }

  /** The id as Rerun prints it: 32 hex digits, with the first half in upper case. */
  public static String text(UUID id) {
    return HexFormat.of().withUpperCase().toHexDigits(id.getMostSignificantBits())
        + HexFormat.of().toHexDigits(id.getLeastSignificantBits());
  }

  /** The link that opens a recording in Rerun's viewer. The hub's URL may end in /proxy. */
  public static String link(String hub, StoreId recording) {
    return hub.replaceFirst("/(proxy/?)?$", "").replaceFirst("^http", "rerun+http")
        + "/dataset/"
        + text(ofDataset(recording.applicationId()))
        + "?segment_id="
        + encoded(recording.recordingId());
  }

  public static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
