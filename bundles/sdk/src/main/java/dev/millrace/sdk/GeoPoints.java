package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;

/** Points on a map. */
public final class GeoPoints extends Marks<GeoPoints> {

  /** With no field set, for changing only some. */
  public GeoPoints() {}

  @Override
  Archetype archetype() {
    return Archetypes.GEO_POINTS;
  }

  /** In degrees. */
  public static GeoPoints of(double... latitudeAndLongitude) {
    return new GeoPoints().set("positions", latitudeAndLongitude);
  }
}
