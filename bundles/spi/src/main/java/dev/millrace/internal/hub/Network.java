package dev.millrace.internal.hub;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A range of IP addresses, such as 10.1.0.0/16. */
public record Network(InetAddress start, int bits) {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)(?:/(\\d{1,3}))?");

  /** Parses a network in CIDR notation, or a single address. Host names are not looked up. */
  public static Network parse(String text) {
    Matcher parts = FORM.matcher(text);
    try {
      if (parts.matches()
          && (text.contains(":")
              || Stream.of(parts.group(1).split("\\.", -1))
                  .allMatch(number -> Integer.parseInt(number) < 256))) {
        InetAddress start = InetAddress.getByName(parts.group(1));
        int most = Byte.SIZE * start.getAddress().length;
        int bits = parts.group(2) == null ? most : Integer.parseInt(parts.group(2));
        if (bits <= most) {
          return new Network(start, bits);
        }
      }
    } catch (UnknownHostException malformed) {
      // It gets the same message as any other text.
    }
    throw new HubException("'" + text + "' is no address or network, such as 10.1.0.0/16", true);
  }

  public boolean contains(InetAddress address) {
    byte[] own = start.getAddress();
    byte[] other = address.getAddress();
    return own.length == other.length
        && new BigInteger(1, own).xor(new BigInteger(1, other)).bitLength()
            <= Byte.SIZE * own.length - bits;
  }
}
