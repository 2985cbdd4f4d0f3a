package dev.millrace.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.Access;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the PEM files of a hub's certificates and key, and says which of them is wrong. */
record TlsFiles(Path chainFile, Path keyFile) {
  List<FileVersion> versions() {
    return List.of(FileVersion.of(chainFile), FileVersion.of(keyFile));
  }

  Access.TlsIdentity read() {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (byte[] block : blocks(chainFile, "CERTIFICATE")) {
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new InputException(
          chainFile.toString(),
          "this is no certificate in PEM, which begins with BEGIN CERTIFICATE");
    }
    byte[] encoded;
    try {
      encoded = blocks(keyFile, "PRIVATE KEY").get(0);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          keyFile.toString(),
          "this is no unencrypted private key in PKCS #8, which begins with BEGIN PRIVATE KEY; `openssl pkcs8 -topk8 -nocrypt -in KEY` converts others");
    }
    return new Access.TlsIdentity(keyOf(chain.get(0).getPublicKey(), encoded), List.copyOf(chain));
  }

  /**
   * Decodes the key, and checks that it belongs to the certificate. During a renewal, one file is
   * replaced before the other, and then they do not match.
   */
  private PrivateKey keyOf(PublicKey certified, byte[] encoded) {
    String kind = certified.getAlgorithm();
    try {
      PrivateKey key =
          KeyFactory.getInstance(kind).generatePrivate(new PKCS8EncodedKeySpec(encoded));
      Signature trial =
          Signature.getInstance(
              kind.equals("RSA") ? "SHA256withRSA" : kind.equals("EC") ? "SHA256withECDSA" : kind);
      trial.initSign(key);
      byte[] signed = trial.sign();
      trial.initVerify(certified);
      if (!trial.verify(signed)) {
        throw new SignatureException();
      }
      return key;
    } catch (GeneralSecurityException e) {
      throw new InputException(
          keyFile.toString(), "this is not the key of the first certificate in " + chainFile);
    }
  }

  private static List<byte[]> blocks(Path file, String label) {
    try {
      List<byte[]> blocks =
          Pattern.compile("-----BEGIN " + label + "-----([^-]+)")
              .matcher(Files.readString(file, ISO_8859_1))
              .results()
              .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
              .toList();
      if (blocks.isEmpty()) {
        throw new IllegalArgumentException(label);
      }
      return blocks;
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }
}
