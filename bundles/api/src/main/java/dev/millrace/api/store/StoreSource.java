package dev.millrace.api.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes the program that wrote a recording or blueprint, in the form of Rerun's protocol: a
 * kind (such as the Python SDK), details that depend on the kind, and the version of Rerun. It is
 * immutable.
 */
public final class StoreSource {
  private static final List<String> NAMES =
      List.of("unknown", "C SDK", "Python SDK", "Rust SDK", "file", "viewer", "other");
  private static final int OTHER = NAMES.indexOf("other");

  private final int kind;
  private final byte[] details;
  private final int versionBits;

  /** A source whose version is not known. */
  public StoreSource(int kind, byte[] details) {
    this(kind, details, 0);
  }

  private StoreSource(int kind, byte[] details, int versionBits) {
    this.versionBits = versionBits;
    this.kind = kind;
    this.details = details.clone();
  }

  /** Returns the source for a program other than Rerun's own SDKs and viewer. */
  public static StoreSource other(String name) {
    return new StoreSource(OTHER, name.getBytes(UTF_8));
  }

  /** The same source with another {@link #versionBits version}. */
  public StoreSource withVersionBits(int bits) {
    return new StoreSource(kind, details, bits);
  }

  /**
   * The version of Rerun that logged the store, or 0 if that is not known. From the lowest byte up,
   * the value holds the major, minor and patch numbers, and Rerun's code for a pre-release.
   */
  public int versionBits() {
    return versionBits;
  }

  public int kind() {
    return kind;
  }

  public byte[] details() {
    return details.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoreSource that
        && kind == that.kind
        && versionBits == that.versionBits
        && Arrays.equals(details, that.details);
  }

  @Override
  public int hashCode() {
    return (kind * 31 + versionBits) * 31 + Arrays.hashCode(details);
  }

  @Override
  public String toString() {
    return kind == OTHER
        ? new String(details, UTF_8)
        : NAMES.get(kind > 0 && kind < OTHER ? kind : 0);
  }

  /** The length of {@link #details}. */
  public int detailBytes() {
    return details.length;
  }
}
