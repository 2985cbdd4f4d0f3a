package dev.millrace.console;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Turns the hub's PEM files, which it has checked, into the key store that Jetty takes. */
final class KeyFile {
  private KeyFile() {}

  /** Returns the store's password, which is new. */
  static String write(Path certificate, Path keyFile, Path target)
      throws IOException, GeneralSecurityException {
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    List<java.security.cert.Certificate> chain = new ArrayList<>();
    for (byte[] block : blocks(certificate, "CERTIFICATE")) {
      chain.add(factory.generateCertificate(new ByteArrayInputStream(block)));
    }
    PrivateKey key =
        KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(blocks(keyFile, "PRIVATE KEY").get(0)));
    String password = UUID.randomUUID().toString();
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "hub", key, password.toCharArray(), chain.toArray(new java.security.cert.Certificate[0]));
    try (OutputStream out = Files.newOutputStream(target)) {
      store.store(out, password.toCharArray());
    }
    return password;
  }

  private static List<byte[]> blocks(Path file, String label) throws IOException {
    List<byte[]> blocks =
        Pattern.compile("-----BEGIN " + label + "-----([^-]+)")
            .matcher(Files.readString(file, java.nio.charset.StandardCharsets.ISO_8859_1))
            .results()
            .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
            .toList();
    if (blocks.isEmpty()) {
      throw new IOException(file + " has no block that begins with BEGIN " + label);
    }
    return blocks;
  }
}
