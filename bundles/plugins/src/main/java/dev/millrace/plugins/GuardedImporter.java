package dev.millrace.plugins;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.read.DecodedEarly;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Protects the commands from an importer. Whatever the plug-in throws while it reads becomes an
 * error that names the input.
 */
record GuardedImporter(RecordingImporter plugin) implements RecordingImporter {
  @Override
  public String name() {
    try {
      return requireNonNull(plugin.name());
    } catch (RuntimeException | LinkageError e) {
      return plugin.getClass().getName();
    }
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return plugin.recognises(head.asReadOnlyBuffer());
  }

  @Override
  public boolean recognisesFolder(Path folder) {
    return plugin.recognisesFolder(folder);
  }

  @Override
  public Set<String> options() {
    return requireNonNull(guarded("Millrace", () -> Set.copyOf(plugin.options())));
  }

  @Override
  public Import open(ByteSource bytes, ImportRequest request) {
    return guard(bytes.name(), () -> plugin.open(bytes, request));
  }

  @Override
  public Import openFolder(Path folder, ImportRequest request) {
    return guard(folder.toString(), () -> plugin.openFolder(folder, request));
  }

  private <T> @Nullable T guarded(String input, Callable<@Nullable T> call) {
    try {
      return call.call();
    } catch (Exception | Error e) {
      throw failure(input, e);
    }
  }

  private InputException failure(String input, Throwable thrown) {
    return thrown instanceof InputException own
        ? own
        : new InputException(
            input,
            thrown instanceof IOException unreadable
                ? InputException.describe(unreadable)
                : "the importer '" + name() + "' failed: " + GuardedConverter.describe(thrown));
  }

  private Import guard(String input, Callable<Import> opener) {
    Import source =
        requireNonNull(
            guarded(
                input,
                () -> requireNonNull(opener.call(), "it returned null instead of an Import")));
    return new Import() {
      @Override
      public @Nullable MessageBatch next(int maxMessages) {
        return guarded(
            input,
            () -> {
              MessageBatch batch = source.next(maxMessages);
              return batch == null
                  ? null
                  : new Batch(
                      batch, batch.messageCount(), batch.bytes(), thrown -> failure(input, thrown));
            });
      }

      @Override
      public void close() {
        guarded(
            input,
            () -> {
              source.close();
              return null;
            });
      }
    };
  }

  /**
   * A batch that the plug-in first decodes into a list, so that an exception from the real sink is
   * not blamed on the plug-in.
   */
  private record Batch(
      MessageBatch batch, int messageCount, long bytes, Function<Throwable, InputException> failure)
      implements MessageBatch {
    @Override
    public void decode(Sink sink) {
      DecodedEarly decoded = new DecodedEarly();
      try {
        batch.decode(decoded);
      } catch (RuntimeException | Error e) {
        decoded.refuse(failure.apply(e));
      }
      decoded.decode(sink);
    }
  }
}
