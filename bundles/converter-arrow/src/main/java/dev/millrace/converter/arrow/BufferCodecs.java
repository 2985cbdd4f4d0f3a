package dev.millrace.converter.arrow;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.millrace.ipc.ArrowIpcReader;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.osgi.service.component.annotations.Component;

/** Unpacks Arrow's compressed buffers. It is also a service, for uploads through Flight. */
@Component
public final class BufferCodecs implements ArrowIpcReader.Codecs {
  @Override
  public InputStream open(boolean zstd, InputStream packed) throws IOException {
    // Arrow's LZ4 frames have blocks that refer to each other, which lz4-java does not read.
    return zstd
        ? new ZstdInputStreamNoFinalizer(packed)
        : new FramedLZ4CompressorInputStream(packed);
  }
}
