package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.archetype.ArchetypeChecks;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.footer.FooterChunkList;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import dev.millrace.rrd.wire.ProtoReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads all of an input and checks it, footers included, without storing anything. */
public final class RrdVerifier {
  /** What was found, besides the problems. */
  public record Summary(long messages, long chunks, long rows, int footers, long problems) {}

  private record Span(ChunkId id, int size) {}

  private final String name;
  private final Consumer<InputException> listener;
  private final FrameScanner scanner;
  private final ApplicationIds applications = new ApplicationIds();
  private final MessageDecoder decoder = new MessageDecoder(applications);
  private final Set<ChunkSchema> checkedSchemas = new HashSet<>();

  /** The chunks since the last footer, by the offset of their protobuf. */
  private final Map<Long, Span> spans = new HashMap<>();

  private boolean damagedSinceFooter;
  private long messages;
  private long chunks;
  private long rows;
  private int footers;
  private long problems;

  private RrdVerifier(ByteSource bytes, boolean finished, Consumer<InputException> problems) {
    this.name = bytes.name();
    this.listener = problems;
    this.scanner = new FrameScanner(bytes, finished ? this::report : warning -> {});
  }

  /**
   * Checks an input to its end.
   *
   * @param finished false if it is still being written, so that it may end anywhere
   * @param problems told of each thing that is wrong, truncation included
   */
  public static Summary verify(
      ByteSource bytes, boolean finished, Consumer<InputException> problems) {
    RrdVerifier verifier = new RrdVerifier(bytes, finished, problems);
    try {
      verifier.run();
    } catch (InputException unreadable) {
      verifier.report(unreadable);
    }
    return new Summary(
        verifier.messages, verifier.chunks, verifier.rows, verifier.footers, verifier.problems);
  }

  private void report(InputException problem) {
    problems++;
    listener.accept(problem);
  }

  private void report(String cause) {
    report(new InputException(name, scanner.offset(), 0, cause));
  }

  private void run() {
    for (FrameScanner.Found found = scanner.advance();
        found != FrameScanner.Found.NOTHING;
        found = scanner.advance()) {
      try {
        switch (found) {
          case MESSAGE -> checkMessage();
          case FOOTER -> checkFooter();
          default -> {
            damagedSinceFooter = true;
            report(scanner.damage());
          }
        }
      } catch (MillraceException e) {
        damagedSinceFooter = true;
        report(
            Framing.damaged(
                name,
                scanner.offset(),
                scanner.length(),
                scanner.version().explain(e.getMessage())));
      }
    }
  }

  private void checkMessage() {
    decoder
        .decodeAll(
            scanner.kind(), scanner.block().bytes, scanner.at(), scanner.length(), scanner.offset())
        .forEach(this::check);
    messages++;
  }

  private void check(Message message) {
    if (message instanceof Message.SetStoreInfo) {
      applications.declare(message.store(), scanner.offset());
    } else if (message instanceof Message.AddChunk add) {
      Chunk chunk = add.chunk();
      chunks++;
      rows += chunk.rowCount();
      spans.put(scanner.offset() + Framing.PREFIX_BYTES, new Span(chunk.id(), scanner.length()));
      if (checkedSchemas.add(chunk.schema())) {
        ArchetypeChecks.problems(chunk.schema())
            .forEach(cause -> report("entity " + chunk.entity() + ": " + cause));
      }
    }
  }

  private void checkFooter() {
    Framing.Trailer trailer = scanner.trailer();
    if (trailer != null) {
      footers++;
      byte[] bytes = scanner.block().bytes;
      Framing.Trailer expected =
          Framing.Trailer.of(trailer.offset(), bytes, scanner.at(), scanner.length());
      if (!trailer.equals(expected)) {
        report("the footer does not match its checksum");
      } else if (!damagedSinceFooter) {
        // Damage may have moved or hidden chunks, and has been reported already.
        if (scanner.streamOffset() + trailer.offset() != scanner.offset() + Framing.PREFIX_BYTES) {
          report("the footer is not where its trailer says: bytes before it were lost or added");
        } else {
          FooterChunkList.readAll(new ProtoReader(bytes, scanner.at(), scanner.length()))
              .forEach(this::checkManifest);
        }
      }
    }
    spans.clear();
    damagedSinceFooter = false;
  }

  private void checkManifest(FooterChunkList manifest) {
    for (int chunk = 0; chunk < manifest.chunkCount(); chunk++) {
      long offset = scanner.streamOffset() + manifest.offset(chunk);
      Span span = spans.get(offset);
      if (span == null
          || span.size != manifest.size(chunk)
          || !span.id.equals(manifest.id(chunk))) {
        report(
            "the footer lists " + manifest.id(chunk) + " at byte " + offset + ", where it is not");
        return;
      }
    }
  }
}
