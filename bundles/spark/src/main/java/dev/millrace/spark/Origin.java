package dev.millrace.spark;

import dev.millrace.chunk.arrow.Field;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcWriter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a column's original Arrow field in Spark's metadata, so that saving the column restores its
 * entity, component and type.
 */
public final class Origin {
  private static final String FIELD = "millrace:arrow_field";

  private Origin() {}

  /** The field has the column's name, the Arrow type of its values, and Rerun's metadata. */
  public static org.apache.spark.sql.types.Metadata of(Field field) {
    MetadataBuilder metadata = new MetadataBuilder();
    field.metadata().forEach(metadata::putString);
    return metadata.putString(FIELD, Base64.getEncoder().encodeToString(toBytes(field))).build();
  }

  public static @Nullable Field of(StructField column) {
    return column.metadata().contains(FIELD)
        ? fromBytes(Base64.getDecoder().decode(column.metadata().getString(FIELD)))
        : null;
  }

  public static byte[] toBytes(Field field) {
    return IpcWriter.write(List.of(field), Map.of(), List.of());
  }

  public static Field fromBytes(byte[] bytes) {
    return new IpcReader(bytes, 0, bytes.length, true).readSchema().fields().get(0);
  }
}
