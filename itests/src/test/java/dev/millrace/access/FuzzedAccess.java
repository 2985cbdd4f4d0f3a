package dev.millrace.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.hub.Tokens;
import dev.millrace.itests.FuzzedInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The fuzz targets for tokens and certificates. They are in this package to reach the parsers. */
public final class FuzzedAccess {
  private static final String KEY = "00".repeat(32);

  private FuzzedAccess() {}

  /** A hub's list of tokens, and then a token that a client presents. */
  public static void token(byte[] input) throws IOException {
    List<byte[]> parts = FuzzedInput.parts(FuzzedInput.stretched(input), 2);
    Path directory = FuzzedInput.emptyFolder("token");
    Files.write(directory.resolve(TokenFile.NAME), parts.get(0));
    // This is what `millrace token list` prints of each entry.
    StringBuilder list = new StringBuilder();
    for (Tokens.Entry entry : TokenFile.read(directory).tokens()) {
      list.append(entry.name().strip())
          .append(entry.role().name())
          .append(Instant.ofEpochSecond(entry.created()));
      list.append(Optional.ofNullable(entry.expires()).map(Instant::ofEpochSecond));
    }
    KnownTokens tokens = new KnownTokens(directory, action -> {}, problem -> {});
    String id = tokens.idOf(new String(parts.get(1), UTF_8));
    if (id == null) {
      throw new Access.Denial("not a token of this hub", false);
    }
    tokens.require(id);
  }

  public static List<byte[]> tokens() {
    Tokens.Entry entry = new Tokens.Entry("ann", "1", Role.READ, 1, null, "root", null);
    return FuzzedInput.json(
        "{'key':'"
            + KEY
            + "','tokens':[{'name':'ann','id':'1','role':'READ','created':1,'expires':99999999999,'created_by':'root','revoked_by':null}]}"
            + FuzzedInput.SEPARATOR
            + Jwts.sign(entry, List.of("localhost"), HexFormat.of().parseHex(KEY)));
  }

  /** One file that has both a chain of certificates and its key. */
  public static void pem(byte[] input) throws IOException {
    Path file = Files.write(FuzzedInput.emptyFolder("pem").resolve("both.pem"), input);
    new TlsFiles(file, file).read();
  }

  /** The JDK has no API that makes a certificate, so the least that it accepts is put together. */
  public static List<byte[]> pems() throws GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    byte[] ecdsaWithSha256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    byte[] name = HexFormat.of().parseHex("300c310a300806035504030c0161"); // CN=a
    byte[] time = der(0x17, "250101000000Z".getBytes(UTF_8));
    byte[] fields =
        der(
            0x30,
            der(2, new byte[] {1}),
            ecdsaWithSha256,
            name,
            der(0x30, time, time),
            name,
            keys.getPublic().getEncoded());
    return FuzzedInput.texts(
        block("CERTIFICATE", der(0x30, fields, ecdsaWithSha256, der(3, new byte[2])))
            + block("PRIVATE KEY", keys.getPrivate().getEncoded()));
  }

  /** A value of less than 256 bytes in ASN.1's DER. */
  private static byte[] der(int tag, byte[]... parts) {
    byte[] content = Recordings.concat(parts);
    return Recordings.concat(
        new byte[] {(byte) tag},
        content.length < 128 ? new byte[0] : new byte[] {(byte) 0x81},
        new byte[] {(byte) content.length},
        content);
  }

  private static String block(String label, byte[] content) {
    return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(content));
  }
}
