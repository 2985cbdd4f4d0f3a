package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.cells.Csv;
import dev.millrace.cells.ResultWriter;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.inputs.PlainTable;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.query.Requests;
import dev.millrace.rrd.RrdWriter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Streams a recording to the browser as a file. It may be narrowed to a subtree of entities and a
 * range of time.
 */
final class Download {
  private final HubServices hub;
  private final QueryString given;
  private final String recording;
  private final List<String> contents;
  private final Span span;

  private Download(HubServices hub, QueryString given) {
    this.hub = hub;
    this.given = given;
    this.recording = given.text("recording");
    EntityPath root = EntityPath.parse(given.optional("entity", "/"));
    this.contents = root.isRoot() ? List.of() : List.of(root + "/**");
    this.span = Span.between(given.optional("from"), given.optional("to"));
  }

  static void send(HubServices hub, QueryString given, HttpServletResponse response)
      throws IOException {
    Download download = new Download(hub, given);
    StoreId id = hub.find(download.recording);
    String format = given.optional("format", "rrd");
    if (!Set.of("rrd", "csv", "parquet").contains(format)) {
      throw new HubException("the format is rrd, csv or parquet", true);
    }
    String file =
        download.recording.replaceAll("[^\\p{L}\\p{N}._-]+", "-").replaceFirst("(?<=.{120}).*", "")
            + "."
            + format;
    Peer peer = new Peer(given.request(), response);
    response.setContentType("application/octet-stream");
    response.setHeader(
        "Content-Disposition", "attachment; filename*=UTF-8''" + URLEncoder.encode(file, UTF_8));
    try (Clients.Client client =
        hub.hub().clients().admit(ClientLimits.Kind.READER, peer.address())) {
      client.showAs("export");
      if (format.equals("rrd")) {
        download.writeRecording(client, response.getOutputStream());
      } else {
        download.writeTable(id, format, response.getOutputStream());
      }
    } catch (IOException | UncheckedIOException gone) {
      peer.breakOff();
    } catch (RuntimeException e) {
      // An error message at the end of a begun file would make it look complete.
      if (response.isCommitted()) {
        peer.breakOff();
        return;
      }
      response.reset();
      throw e;
    }
  }

  private void writeRecording(Clients.Client client, OutputStream out) throws IOException {
    RrdWriter writer = new RrdWriter(out);
    Excerpt all =
        new Excerpt(
            new Selection(
                RecordingChoice.named(recording),
                contents,
                span.equals(Span.ALL) ? null : given.optional("index"),
                span),
            ChunkLimits.DEFAULT);
    for (StoreId id : all.choose(hub.recordings())) {
      try (Reading reading = hub.recordings().open(id, DamagePolicy.skip(Download::fail))) {
        if (reading != null) {
          all.copy(
              reading,
              message -> {
                writer.writeUnchecked(message);
                reading.keepOpen();
                client.countMessages(1);
              });
        }
      }
    }
    writer.finish();
  }

  /** Writes the table that {@code millrace query --flat} gives. */
  private void writeTable(StoreId id, String format, OutputStream out) throws IOException {
    String index = given.optional("index");
    try (Reading reading = hub.open(id.toString(), DamagePolicy.skip(Download::fail));
        QueryResult rows =
            Requests.run(
                index == null
                    ? QueryRequest.of(
                        RecordingChoice.ALL,
                        null,
                        contents,
                        span,
                        QueryRequest.Flag.FLAT,
                        QueryRequest.Flag.STATIC)
                    : QueryRequest.of(
                        RecordingChoice.ALL, index, contents, span, QueryRequest.Flag.FLAT),
                reading)) {
      if (format.equals("csv")) {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        new ResultWriter(rows, text).csv(new Csv(true, false));
        text.flush();
      } else {
        Optional.ofNullable(hub.plugins().get())
            .orElseThrow(
                () -> new HubException("the bundle dev.millrace.plugins is stopped", false))
            .converter(format)
            .write(PlainTable.of(rows), out);
      }
    }
  }

  private static void fail(InputException damage) {
    throw new InputException(
        "the journal is damaged", damage.getMessage() + ". `millrace export` saves the rest");
  }
}
