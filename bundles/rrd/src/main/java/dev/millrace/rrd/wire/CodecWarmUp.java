package dev.millrace.rrd.wire;

import java.util.function.Consumer;
import org.osgi.annotation.bundle.Header;

/** Unpacks and links the native LZ4 library while the framework is still starting. */
@Header(name = "Millrace-Warm-Up", value = "${@class}")
public final class CodecWarmUp implements Consumer<String[]> {
  @Override
  public void accept(String[] arguments) {
    Payload.of(new byte[0]);
  }
}
