package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.LocalAccess;
import dev.millrace.internal.hub.Selection;
import dev.millrace.rrd.RrdWriter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;

/** A recording as an .rrd file, written while it is read. */
final class Download {
  private Download() {}

  static void send(LocalAccess hub, QueryString given, HttpServletResponse response)
      throws IOException, InterruptedException {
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
    try {
      hub.export(
          new Selection(recording, List.of(), null, null, null), peer, writer::writeUnchecked);
      writer.finish();
    } catch (MillraceException e) {
      if (response.isCommitted()) {
        peer.breakOff();
        return;
      }
      response.reset();
      throw e;
    }
  }
}
