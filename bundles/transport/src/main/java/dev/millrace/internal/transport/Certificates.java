package dev.millrace.internal.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubException;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;

/** Builds Netty's TLS contexts for the hub and for its clients. */
public final class Certificates {
  private Certificates() {}

  public static SslContext forServer(Access.TlsIdentity identity) {
    try {
      return GrpcSslContexts.configure(
              SslContextBuilder.forServer(identity.key(), identity.chain()))
          .build();
    } catch (IOException e) {
      throw new HubException("the certificate cannot be used: " + e.getMessage(), false);
    }
  }

  /** A client's context that trusts only the certificates in this PEM file. */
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
