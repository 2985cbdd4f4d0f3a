package dev.millrace.internal.hub;

import java.util.Locale;

/** What a client may do. Each role includes the rights of the roles before it. */
public enum Role {
  /** Enough only for routes that reveal none of the hub's data, such as /healthz. */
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
