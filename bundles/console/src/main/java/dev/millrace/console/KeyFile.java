package dev.millrace.console;

import dev.millrace.internal.hub.Access;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.UUID;

/** Writes the hub's identity as the key store that Jetty takes. */
final class KeyFile {
  private KeyFile() {}

  /** Returns the store's password, which is new. */
  static String write(Access.TlsIdentity identity, Path target)
      throws IOException, GeneralSecurityException {
    String password = UUID.randomUUID().toString();
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "hub",
        identity.key(),
        password.toCharArray(),
        identity.chain().toArray(new X509Certificate[0]));
    try (OutputStream out = Files.newOutputStream(target)) {
      store.store(out, password.toCharArray());
    }
    return password;
  }
}
