package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.ingest.RecordingFormat;
import dev.millrace.rrd.RrdReader;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** Offers the {@link RrdReader} as a service. */
@Component
public final class RrdFormat implements RecordingFormat {
  @Override
  public MessageSource open(ByteSource bytes, Consumer<InputException> warnings) {
    return new RrdReader(bytes, warnings);
  }
}
