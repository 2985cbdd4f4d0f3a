package dev.millrace.protocol.flight;

import dev.millrace.internal.hub.Plugins;
import dev.millrace.ipc.ArrowIpcReader;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Unpacks compressed uploads with the codecs of the Arrow converter. Its bundles are started by the
 * first compressed batch, so a hub that gets none never loads the libraries.
 */
@Component(service = OnDemandCodecs.class)
public final class OnDemandCodecs implements ArrowIpcReader.Codecs {
  private static final String BUNDLE_SET = Plugins.CONVERTER + "arrow";

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable Plugins plugins;

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile ArrowIpcReader.@Nullable Codecs codecs;

  @Override
  public InputStream open(boolean zstd, InputStream packed) throws IOException {
    return started().open(zstd, packed);
  }

  /** Synchronized, so that a second upload waits until the first has started the bundles. */
  private synchronized ArrowIpcReader.Codecs started() {
    if (codecs == null) {
      Optional.ofNullable(plugins).ifPresent(sets -> sets.start(BUNDLE_SET));
    }
    ArrowIpcReader.Codecs found = codecs;
    if (found == null) {
      throw Status.UNIMPLEMENTED
          .withDescription(
              "compressed batches need the bundle set "
                  + BUNDLE_SET
                  + ", which this hub does not run; send them uncompressed")
          .asRuntimeException();
    }
    return found;
  }
}
