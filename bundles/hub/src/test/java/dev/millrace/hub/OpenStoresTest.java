package dev.millrace.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.StoreId;
import org.junit.jupiter.api.Test;

class OpenStoresTest {
  private static final StoreId RUN = StoreId.recording("fleet", "run");

  private final OpenStores stores = new OpenStores();

  @Test
  void aRecordingIsLiveUntilItsLastWriterCloses() {
    OpenStores.Writer first = stores.newWriter();
    OpenStores.Writer second = stores.newWriter();
    first.writesTo(RUN);
    first.writesTo(RUN);
    second.writesTo(RUN);

    assertThat(first.close()).isEmpty();
    assertThat(first.close()).isEmpty();
    assertThat(stores.isLive(RUN)).isTrue();
    assertThat(second.close()).containsExactly(RUN);
    assertThat(stores.isLive(RUN)).isFalse();
  }

  @Test
  void aBatchThatIsDecodedAfterItsUploadFailedLeavesNoRecordingLive() {
    OpenStores.Writer upload = stores.newWriter();
    upload.writesTo(RUN);
    upload.close();
    upload.writesTo(RUN);
    assertThat(stores.isLive(RUN)).isFalse();
  }
}
