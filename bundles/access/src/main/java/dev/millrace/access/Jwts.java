package dev.millrace.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.millrace.internal.hub.Tokens;
import java.text.ParseException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Signs and verifies tokens, which are JSON Web Tokens signed with HMAC. The hub trusts only a
 * token's id, and looks up the rest in its own list. The other claims are for clients.
 */
final class Jwts {
  private Jwts() {}

  static String sign(Tokens.Entry entry, List<String> hosts, byte[] secret) {
    JWTClaimsSet.Builder claims =
        new JWTClaimsSet.Builder()
            .issuer("millrace")
            .subject(entry.name())
            .jwtID(entry.id())
            .claim("iat", entry.created())
            .claim("exp", entry.expires())
            .claim("role", entry.role().toString())
            .claim("allowed_hosts", hosts);
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.HS256).type(JOSEObjectType.JWT).build(),
            claims.build());
    try {
      token.sign(new MACSigner(secret));
    } catch (JOSEException e) {
      throw new IllegalStateException("every Java has HMAC with SHA-256", e);
    }
    return token.serialize();
  }

  /** Null unless the text is a token that this secret has signed. */
  static @Nullable String idOf(String text, byte[] secret) {
    try {
      SignedJWT token = SignedJWT.parse(text);
      return token.verify(new MACVerifier(secret)) ? token.getJWTClaimsSet().getJWTID() : null;
    } catch (ParseException | JOSEException | RuntimeException noToken) {
      return null;
    }
  }
}
