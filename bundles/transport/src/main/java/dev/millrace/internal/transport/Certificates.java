package dev.millrace.internal.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.store.InputException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;

/** Reads PEM files for TLS, and says which of them is wrong. */
public final class Certificates {
  private Certificates() {}

  public static SslContext forServer(Path chainFile, Path keyFile) {
    byte[] chain = certificates(chainFile);
    byte[] key = read(keyFile);
    try {
      return GrpcSslContexts.forServer(
              new ByteArrayInputStream(chain), new ByteArrayInputStream(key))
          .build();
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          keyFile.toString(),
          "this is no unencrypted private key in PKCS #8, which begins with BEGIN PRIVATE KEY;"
              + " `openssl pkcs8 -topk8 -nocrypt -in KEY` converts others");
    }
  }

  /** Trusts these certificates alone. */
  public static SslContext forClient(Path trusted) {
    try {
      return GrpcSslContexts.forClient()
          .trustManager(new ByteArrayInputStream(certificates(trusted)))
          .build();
    } catch (IOException | IllegalArgumentException e) {
      throw noCertificate(trusted);
    }
  }

  private static byte[] certificates(Path file) {
    byte[] bytes = read(file);
    String text = new String(bytes, ISO_8859_1);
    int begin = text.indexOf("-----BEGIN CERTIFICATE");
    try {
      CertificateFactory.getInstance("X.509")
          .generateCertificate(
              new ByteArrayInputStream(
                  bytes, Math.max(begin, 0), begin < 0 ? 0 : bytes.length - begin));
      return bytes;
    } catch (GeneralSecurityException e) {
      throw noCertificate(file);
    }
  }

  private static InputException noCertificate(Path file) {
    return new InputException(
        file.toString(), "this is no certificate in PEM, which begins with BEGIN CERTIFICATE");
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }
}
