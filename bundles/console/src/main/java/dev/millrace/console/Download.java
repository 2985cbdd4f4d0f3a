package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.rrd.RrdWriter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Consumer;

/** A recording as an .rrd file, written while it is read. */
final class Download {
  private Download() {}

  static void send(HubServices hub, QueryString given, HttpServletResponse response)
      throws IOException {
    String recording = given.text("recording");
    if (hub.recordings().ids().stream().noneMatch(id -> id.toString().equals(recording))) {
      throw new HubException("there is no recording '" + recording + "'", true);
    }
    String file =
        recording.replaceAll("[^\\p{L}\\p{N}._-]+", "-").replaceFirst("(?<=.{120}).*", "") + ".rrd";
    Peer peer = new Peer(given.request(), response);
    response.setContentType("application/octet-stream");
    response.setHeader(
        "Content-Disposition", "attachment; filename*=UTF-8''" + URLEncoder.encode(file, UTF_8));
    RrdWriter writer = new RrdWriter(response.getOutputStream());
    Excerpt all =
        new Excerpt(
            new Selection(RecordingChoice.named(recording), List.of(), null, Span.ALL),
            ChunkLimits.DEFAULT);
    try (Clients.Client client =
        hub.hub().clients().admit(ClientLimits.Kind.READER, peer.address())) {
      client.showAs("export");
      for (StoreId id : all.choose(hub.recordings())) {
        try (Reading reading = hub.recordings().open(id, DamagePolicy.skip(Download::fail))) {
          if (reading != null) {
            all.copy(
                reading,
                ((Consumer<Message>) writer::writeUnchecked)
                    .andThen(sent -> reading.keepOpen())
                    .andThen(sent -> client.countMessages(1)));
          }
        }
      }
      writer.finish();
    } catch (UncheckedIOException gone) {
      peer.breakOff();
    } catch (MillraceException e) {
      if (response.isCommitted()) {
        peer.breakOff();
        return;
      }
      response.reset();
      throw e;
    }
  }

  private static void fail(InputException damage) {
    throw new InputException(
        "the journal is damaged", damage.getMessage() + ". `millrace export` saves the rest");
  }
}
