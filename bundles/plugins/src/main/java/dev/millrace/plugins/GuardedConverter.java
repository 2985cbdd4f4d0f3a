package dev.millrace.plugins;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.error.MillraceException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Protects the commands from a converter, which is a plug-in and may throw anything from any
 * method. A converter that throws before it is given a table accepts no file from then on, and has
 * a {@link #failure}. An instance must be used by one thread only.
 */
final class GuardedConverter implements DataframeConverter {
  private final DataframeConverter plugin;
  private final String name;
  private final List<String> extensions;
  private @Nullable String failure;

  GuardedConverter(DataframeConverter plugin) {
    this.plugin = plugin;
    this.name = ask("name", plugin::name, plugin.getClass().getName());
    this.extensions = ask("extensions", () -> List.copyOf(plugin.extensions()), List.of());
  }

  private <T> T ask(String method, Callable<T> call, T otherwise) {
    try {
      return failure == null ? requireNonNull(call.call(), "it returned null") : otherwise;
    } catch (Exception | Error e) {
      failure = "failed in " + method + "(): " + describe(e);
      return otherwise;
    }
  }

  /**
   * Describes what a plug-in threw. An OutOfMemoryError is not the plug-in's fault, so it is thrown
   * on.
   */
  static String describe(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError full) {
      throw full;
    }
    return Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
  }

  /** Why the converter accepts no file; null if it has not failed. */
  @Nullable String failure() {
    return failure;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> extensions() {
    return failure == null ? extensions : List.of();
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return ask("recognises", () -> plugin.recognises(head.asReadOnlyBuffer()), false);
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return open(bytes, hints, TableListener.of(notes));
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    return new GuardedReader(bytes.name(), name, () -> plugin.open(bytes, hints, listener));
  }

  @Override
  public void write(TableReader table, OutputStream out) throws IOException {
    try {
      plugin.write(table, out);
    } catch (IOException | UncheckedIOException | MillraceException e) {
      throw e;
    } catch (Exception | Error e) {
      throw new IOException("the converter '" + name + "' failed: " + describe(e), e);
    }
  }
}
