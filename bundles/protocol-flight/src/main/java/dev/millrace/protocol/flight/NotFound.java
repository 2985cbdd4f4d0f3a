package dev.millrace.protocol.flight;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the status that Flight prescribes for a flight or an action that the server lacks. */
final class NotFound {
  private NotFound() {}

  static RuntimeException because(QueryException unknown) {
    return Status.NOT_FOUND
        .withDescription(Methods.brief(String.valueOf(unknown.getMessage())))
        .asRuntimeException();
  }

  /**
   * Explains a failure to choose a recording. A name that fits several is a wrong request, and so
   * is no name when there are several.
   */
  static RuntimeException unlessAnyIsNamed(
      List<StoreId> stores, @Nullable String name, QueryException failure) {
    return stores.stream().anyMatch(store -> name == null || store.isNamed(name))
        ? failure
        : because(failure);
  }
}
