package dev.millrace.internal.hub;

import java.util.Locale;

/** What a client may do. Each role may also do what those before it may. */
public enum Role {
  /** Only for routes that tell nothing of the hub's data, such as /healthz. */
  NONE,
  READ,
  WRITE,
  ADMIN;

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
